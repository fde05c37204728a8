#include "selector/model/advisor.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "selector/model/model.hpp"
#include "selector/model/protocol.hpp"
#include "selector/model/similarity.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/process/interrupt.hpp"

namespace autobuild {

// Unlike a file, a pipe shows when its writer has gone, so we never wait for a companion that has died.
class NamedPipe {
 public:
  explicit NamedPipe(const fs::path& path)
      : descriptor_(mkfifo(path.c_str(), 0600) == 0 ? open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                                                    : -1) {
    if (descriptor_ < 0)
      throw Failure(fmt::format("cannot create {}: {}", path.string(), std::strerror(errno)));
  }
  ~NamedPipe() { close(descriptor_); }
  NamedPipe(const NamedPipe&) = delete;
  NamedPipe& operator=(const NamedPipe&) = delete;

  // Waits for more text. Empty at the end.
  std::string read_some() const {
    std::array<char, 16384> buffer{};
    for (pollfd watch{descriptor_, POLLIN, 0};;) {
      throw_if_interrupted();
      // A read would report the end if the writer has not opened the pipe yet, and poll does not.
      if (poll(&watch, 1, 200) <= 0) continue;
      const ssize_t size = read(descriptor_, buffer.data(), buffer.size());
      if (size >= 0) return {buffer.data(), static_cast<size_t>(size)};
      if (errno != EAGAIN && errno != EINTR) return "";
    }
  }

 private:
  int descriptor_;
};

namespace {

Command predict_command(const fs::path& model, const fs::path& folder) {
  Command command = model_command({"predict", model}, folder);
  command.takes_input = true;
  return command;
}

}  // namespace

fs::path user_model() { return data_home() / "model.json"; }

fs::path shipped_model() { return shipped("default-model.json"); }

fs::path default_model() { return fs::exists(user_model()) ? user_model() : shipped_model(); }

std::string ModelInfo::stand_in_for(const Processor& processor) const {
  const std::string nearest = nearest_processor(processor, processors).type();
  return nearest == processor.type() ? "" : printable(nearest);
}

ModelInfo read_model_info(const fs::path& model) {
  require_companion();
  return read_model(model).info;
}

struct Advisor::Companion {
  explicit Companion(const fs::path& model)
      : command(predict_command(model, scratch.path())), output(command.output), process(command) {}

  enum class State { loading, idle, ended };
  State state = State::loading;
  TemporaryDirectory scratch;
  Command command;
  NamedPipe output;
  Process process;
};

Advisor::Advisor(const fs::path& model)
    : info_(read_model_info(model)), companion_(std::make_unique<Companion>(model)) {}

Advisor::~Advisor() = default;

void Advisor::wait_until_loaded() {
  if (companion_->state != Companion::State::loading) return;
  const bool loaded = !companion_->output.read_some().empty();
  companion_->state = loaded ? Companion::State::idle : Companion::State::ended;
  if (!loaded) throw_model_error(companion_->command, companion_->process.wait());
}

std::vector<Prediction> Advisor::predict(const Features& features, const Processor& processor,
                                         const std::vector<Configuration>& configurations) {
  wait_until_loaded();
  if (companion_->state == Companion::State::ended) throw Failure("autobuild-model has already ended");
  companion_->state = Companion::State::ended;
  companion_->process.send(format_request({features, processor, configurations}));
  std::string answer;
  for (std::string part; !(part = companion_->output.read_some()).empty();) answer += part;
  if (const Exit exit = companion_->process.wait(); !exit.ok()) throw_model_error(companion_->command, exit);
  return parse_predictions(answer);
}

}  // namespace autobuild
