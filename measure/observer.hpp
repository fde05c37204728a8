#pragma once

#include <string>

namespace autobuild {

// Receives the progress of a long command. This base class ignores all of it.
class Observer {
 public:
  virtual ~Observer() = default;
  // Says what is going on now, in place of the last activity.
  virtual void activity(const std::string& /*text*/) {}
  // A step is done.
  virtual void step(const std::string& /*name*/, const std::string& /*result*/) {}
  virtual void note(const std::string& /*text*/) {}
};

}  // namespace autobuild
