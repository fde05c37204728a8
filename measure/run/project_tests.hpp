#pragma once

#include "measure/prepare.hpp"

namespace autobuild {

// The project's own test command, "verify.tests", which a finalist must pass if the baseline does.
class ProjectTests {
 public:
  // Runs it on the baseline, if the settings have one. Throws UsageError if there is no such command.
  ProjectTests(const PreparedProject& project, Observer& observer);

  bool are_required() const { return required_; }
  // How long the tests take. It is zero unless they are required.
  Seconds duration() const { return required_ ? duration_ : Seconds(0); }
  // Runs the tests on a build, and returns why they failed. The result is empty if they passed or are not
  // required. Their output goes to the slot's log.
  std::string failure_of(const std::string& slot, const Values& values) const;

 private:
  Exit run_in(const std::string& slot, const Values& values, Seconds timeout) const;

  const PreparedProject& project_;
  bool required_ = false;
  Seconds duration_{};
};

// The command that runs the tests of the build in `tree`. Empty if it has none.
std::string find_test_command(const fs::path& tree);

}  // namespace autobuild
