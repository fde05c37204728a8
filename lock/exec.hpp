#pragma once

#include "lock/locked.hpp"

namespace autobuild {

// Runs the user's own build command in the current folder, with the locked configuration for `processor` (or
// for this processor, if that is empty). The lock is the nearest one in or above the current folder. Returns
// the command's exit status.
int exec_locked(const Words& command, const std::string& processor, const Notify& tell);

}  // namespace autobuild
