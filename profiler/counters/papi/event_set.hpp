#pragma once

#include <sys/types.h>

#include <vector>

#include "support/text/text.hpp"

namespace autobuild {

// Throws Failure if PAPI cannot start, or has turned its processor component off.
void start_papi();

// Events that count together, from construction on, in one process and all that it goes on to start.
class EventSet {
 public:
  // Throws Failure if an event is unknown, or the hardware has no room for all of them.
  EventSet(pid_t process, const Words& events);

  // One count for each event. Throws Failure.
  std::vector<long long> stop() const;

 private:
  // A member, so that it is released when the constructor throws.
  struct Handle {
    Handle();
    ~Handle();
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    int id;
  };

  Handle handle_;
  size_t size_;
};

}  // namespace autobuild
