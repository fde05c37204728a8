#pragma once

#include <cerrno>
#include <cstring>

#include "project/workspace/confine/policy.hpp"
#include "support/error.hpp"

namespace autobuild {

// One command's confinement.
struct Request {
  ConfinementPolicy policy;
  fs::path layer;
  std::string role;  // "build", "run", "launcher" or "rank"

  fs::path tree() const { return in_layer(layer, policy.project); }
  // The paths that the command really writes to.
  std::vector<fs::path> writable() const;
};

// Throws Failure, with errno's text, unless a system call succeeded.
inline void require_call(bool succeeded, const std::string& action) {
  if (!succeeded) throw Failure("cannot " + action + ": " + std::strerror(errno));
}

}  // namespace autobuild
