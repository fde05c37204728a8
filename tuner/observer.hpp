#pragma once

#include <string>

namespace autobuild {

// Hears what a long command is doing. This one ignores it all.
class Observer {
 public:
  virtual ~Observer() = default;
  // What is going on now. Replaces the last.
  virtual void activity(const std::string& /*text*/) {}
  // A step is done.
  virtual void step(const std::string& /*name*/, const std::string& /*result*/) {}
  virtual void note(const std::string& /*text*/) {}
};

}  // namespace autobuild
