#include "project/workspace/machine_lock.hpp"

#include <thread>

#include "support/process/interrupt.hpp"
#include "support/process/node_name.hpp"

namespace autobuild {
namespace {

// The lock file has the node's name in it, because nodes may share their temporary folder.
std::unique_ptr<FileLock> open_machine_lock(const std::string& purpose) {
  return std::make_unique<FileLock>(
      fs::temp_directory_path() / ("autobuild-" + purpose + "-" + node_name() + ".lock"), true);
}

}  // namespace

MachineLock::MachineLock(Seconds patience, std::function<void(const std::string&)> tell)
    : patience_(patience),
      tell_(std::move(tell)),
      queue_(open_machine_lock("queue")),
      machine_(open_machine_lock("machine")) {}

void MachineLock::wait_for(const FileLock& lock, FileLock::Mode mode) {
  for (const Seconds start = now(); !gave_up_ && !lock.try_lock(mode);) {
    throw_if_interrupted();
    if (now() > next_notice_) {
      tell_("another autobuild is at work on this machine; taking turns with it, which uses up budget");
      next_notice_ = now() + Seconds(60);
    }
    gave_up_ = now() - start > patience_;
    if (gave_up_)
      tell_("the other autobuild does not give way; going on beside it, so timings may be disturbed");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void MachineLock::rest(Seconds time) {
  machine_->unlock();
  held_for_.reset();
  pause_for(time);
}

void MachineLock::start_sharing() {
  shares_while_timing_ = true;
  take(Work::building);
}

void MachineLock::branch_off() {
  *this = MachineLock(patience_, [](const std::string&) {});
  shares_while_timing_ = true;
}

void MachineLock::take(Work work) {
  if (shares_while_timing_) work = Work::building;
  const Seconds start = now();
  if (held_for_ == work && start < held_until_) return;
  machine_->unlock();
  // Whoever waits for the machine holds the queue, so the one who has just had a turn cannot take the next.
  wait_for(*queue_, FileLock::Mode::exclusive);
  wait_for(*machine_, work == Work::timing ? FileLock::Mode::exclusive : FileLock::Mode::shared);
  queue_->unlock();
  const Seconds wait = now() - start;
  held_for_ = work;
  held_until_ = now() + wait;
}

}  // namespace autobuild
