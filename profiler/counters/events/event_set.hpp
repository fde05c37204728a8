#pragma once

#include <sys/types.h>

#include <memory>
#include <vector>

#include "support/text/text.hpp"

namespace autobuild {

// Events that count together, from when they are opened, in one process and all that it goes on to start.
class EventSet {
 public:
  EventSet() = default;
  EventSet(const EventSet&) = delete;
  EventSet& operator=(const EventSet&) = delete;
  virtual ~EventSet() = default;

  // One count for each event. Throws Failure.
  virtual std::vector<long long> stop() const = 0;
};

// Opens events by PAPI's names. Throws Failure if one is unknown, or the hardware has no room for all of
// them.
using OpenEvents = std::unique_ptr<EventSet> (*)(pid_t process, const Words& events);

}  // namespace autobuild
