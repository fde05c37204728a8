// autobuild-sampler.so. sampler_protocol.hpp says what it does.
//
// An experiment replaces the C library's clocks and process ids, so this asks the kernel for both.

#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstring>
#include <fstream>
#include <optional>

#include "profiler/pc_sampler/preload/progress_log.hpp"
#include "profiler/pc_sampler/preload/ticks.hpp"
#include "profiler/run/rank.hpp"
#include "support/process/running_clock.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

constexpr size_t most_samples = 1U << 16U;
constexpr int stopped_status = 75;

void put_bytes(int file, const void* data, size_t size) {
  for (const char* next = static_cast<const char*>(data); size > 0;) {
    const ssize_t written = write(file, next, size);
    if (written <= 0) return;
    next += written;
    size -= written;
  }
}

int put_binary(dl_phdr_info* binary, size_t /*size*/, void* file) {
  static std::array<char, PATH_MAX> buffer;
  const RawBinary extent = extent_of(*binary);
  const char* path = path_of(*binary, buffer.data());
  put_bytes(*static_cast<int*>(file), &extent, sizeof extent);
  put_bytes(*static_cast<int*>(file), path, std::strlen(path) + 1);
  return 0;
}

class Sampler {
 public:
  Sampler(Sampling request, const std::string& folder)
      : request_(std::move(request)),
        draft_(folder + "/" + std::to_string(rank_) + "-" + std::to_string(syscall(SYS_getpid))),
        record_(draft_ + record_extension),
        stopped_(folder + "/" + stopped_file),
        clock_((folder + "/../" + pause_file).c_str()) {
    samples_.reserve(most_samples);
    if (request_.mode == Sampling::Mode::survey ||
        (request_.mode != Sampling::Mode::samples && request_.rank == rank_))
      own_ = LoadedBinary::within(request_.tree);
    if (!own_.empty()) progress_.emplace(request_, own_);
    if (request_.mode == Sampling::Mode::train) find_count_writers();
    // A build that has none of the functions will never reach a point.
    if (request_.mode == Sampling::Mode::stop && progress_ && progress_->counters().size() == 0) stop_at_ = 0;
    started_ = clock_.seconds();
  }

  // Several threads may get a tick at once, and the process may be ending. Such ticks are dropped.
  void tick(uint64_t address) {
    if (busy_.test_and_set()) return;
    const double seconds = clock_.seconds() - started_;
    add_sample({address, seconds});
    if (progress_ && progress_->update(seconds)) stop_at_ = std::min(stop_at_, seconds);
    if (progress_ && request_.stops() && seconds >= stop_at_ && can_write_counts(address, seconds)) stop();
    busy_.clear();
  }

  void finish() {
    for (int tries = 0; busy_.test_and_set(); ++tries) {
      if (tries == 1000 || forked_) return;
      usleep(1000);
    }
    if (progress_) progress_->update(clock_.seconds() - started_);
    if (!samples_.empty() && !forked_) write_record();
  }

  // A forked child has no timer, so nothing would remove the counters that slow it down.
  void leave_child_alone() {
    forked_ = true;
    for (size_t counter = 0; progress_ && counter < progress_->counters().size(); ++counter)
      progress_->counters().remove(counter);
  }

 private:
  // In a long run, every other sample is dropped each time that the buffer is full.
  void add_sample(const RawSample& sample) {
    if (++ticks_ % stride_ != 0) return;
    samples_.push_back(sample);
    if (samples_.size() < most_samples) return;
    for (size_t kept = 0; kept < most_samples / 2; ++kept) samples_[kept] = samples_[2 * kept];
    samples_.resize(most_samples / 2);
    stride_ *= 2;
  }

  // These are the functions with which GCC's, Clang's and our own instrumentation write their counts at exit.
  void find_count_writers() {
    for (const LoadedBinary& binary : own_) {
      for (const auto& [name, address, size] : binary.functions()) {
        if (matches_any(name, "__gcov_exit __llvm_profile_write_file autobuild_write_counts*"))
          count_writers_.push_back(at_address<void()>(address));
      }
    }
  }

  // The writers call malloc, so they wait for a tick at which this thread cannot be inside the C library.
  bool can_write_counts(uint64_t address, double seconds) const {
    return count_writers_.empty() || seconds > stop_at_ + 2 ||
           std::ranges::any_of(own_, [&](const LoadedBinary& each) { return each.holds(address); });
  }

  void write_record() {
    int file = open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    const std::span<const RawPassage> passages =
        progress_ ? progress_->passages() : std::span<const RawPassage>();
    const RecordHeader header{.rank = rank_,
                              .seconds = clock_.seconds() - started_,
                              .cpu_seconds = read_clock(CLOCK_PROCESS_CPUTIME_ID),
                              .samples = samples_.size(),
                              .passages = passages.size(),
                              .counters = progress_ ? progress_->counters().size() : 0};
    put_bytes(file, &header, sizeof header);
    put_bytes(file, samples_.data(), samples_.size() * sizeof(RawSample));
    put_bytes(file, passages.data(), passages.size_bytes());
    if (progress_) put_counters(file, progress_->counters());
    dl_iterate_phdr(put_binary, &file);
    if (close(file) == 0) rename(draft_.c_str(), record_.c_str());
  }

  static void put_counters(int file, const CallCounters& counters) {
    for (size_t counter = 0; counter < counters.size(); ++counter) {
      const uint64_t total = counters.calls(counter);
      put_bytes(file, &total, sizeof total);
    }
    for (size_t counter = 0; counter < counters.size(); ++counter)
      put_bytes(file, counters.name(counter).c_str(), counters.name(counter).size() + 1);
  }

  [[noreturn]] void stop() {
    write_record();
    for (const auto writer : count_writers_) writer();
    close(open(stopped_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    _exit(stopped_status);
  }

  Sampling request_;
  long rank_ = own_rank();
  std::string draft_;
  std::string record_;
  std::string stopped_;
  RunningClock clock_;
  std::vector<LoadedBinary> own_;
  std::optional<ProgressLog> progress_;
  std::vector<void (*)()> count_writers_;
  std::vector<RawSample> samples_;
  uint64_t ticks_ = 0;
  uint64_t stride_ = 1;
  double started_ = 0;
  double stop_at_ = request_.limit;
  bool forked_ = false;
  std::atomic_flag busy_;
};

Sampler* sampler = nullptr;  // It is never destroyed, since ticks and counted calls go on until the very end.

__attribute__((constructor)) void start_sampling() {
  const int error = errno;
  const std::string folder = variable(samples_variable);
  if (std::ifstream request(folder + "/" + request_file); !folder.empty() && request) {
    sampler = new Sampler(read_sampling(request), folder);
    pthread_atfork(nullptr, nullptr, [] { sampler->leave_child_alone(); });
    start_ticks([](uint64_t address) { sampler->tick(address); });
  }
  errno = error;
}

__attribute__((destructor)) void finish_sampling() {
  if (sampler != nullptr) sampler->finish();
}

}  // namespace
}  // namespace autobuild
