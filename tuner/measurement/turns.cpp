#include "tuner/measurement/turns.hpp"

#include <thread>

#include "support/interrupt.hpp"

namespace autobuild {

Turns::Turns(Seconds patience, std::function<void(const std::string&)> tell)
    : patience_(patience),
      tell_(std::move(tell)),
      queue_(fs::temp_directory_path() / "autobuild-queue.lock"),
      machine_(fs::temp_directory_path() / "autobuild-machine.lock") {}

void Turns::wait_for(const FileLock& lock, FileLock::Mode mode) {
  for (const Seconds start = now(); !gave_up_ && !lock.try_lock(mode);) {
    throw_if_interrupted();
    if (!has_waited_)
      tell_("another autobuild is at work on this machine; taking turns with it, which uses up budget");
    has_waited_ = true;
    gave_up_ = now() - start > patience_;
    if (gave_up_)
      tell_("the other autobuild does not give way; going on beside it, so timings may be disturbed");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

Turns::Turn Turns::take(Work work) {
  // Whoever waits for the machine holds the queue, so the one who has just had a turn cannot take the next.
  wait_for(queue_, FileLock::Mode::exclusive);
  const Turn in_queue(queue_);
  wait_for(machine_, work == Work::timing ? FileLock::Mode::exclusive : FileLock::Mode::shared);
  return Turn(machine_);
}

}  // namespace autobuild
