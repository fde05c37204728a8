#pragma once

#include <stdexcept>

namespace autobuild {

// The project's own build or run failed, or something went wrong on the machine. Exit status 1.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Another command holds what this one needs.
struct Busy : Failure {
  using Failure::Failure;
};

// A mistake in the arguments, settings or input. Exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The user asked us to stop. Exit status 128 plus the signal.
struct Interrupted {
  int signal;
};

}  // namespace autobuild
