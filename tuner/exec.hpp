#pragma once

#include "tuner/locked.hpp"

namespace autobuild {

// Runs the user's own build command, in the current folder, with the configuration that the nearest lock
// at or above it holds for `processor` (empty: this one). Gives the command's exit status.
int exec_locked(const Words& command, const std::string& processor, const Tell& tell);

}  // namespace autobuild
