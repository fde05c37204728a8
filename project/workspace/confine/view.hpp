#pragma once

// The view is what a confined command sees, in a mount namespace of its own. Everything is read-only, the
// folders where the user can write are covered with overlays, and the project's path shows the candidate's
// tree.

#include "project/workspace/confine/outside_files.hpp"

namespace autobuild {

// Whether a process has a view on this workspace. `process` is a number, or "self".
bool has_view(const ConfinementPolicy& policy, const std::string& process);

// Moves this process into a new view. Throws Failure if the kernel does not allow that.
void enter_new_view(const Request& request, OutsideFiles& outside);

// Moves this process into another's view.
bool join_view(const std::string& process);

// Keeps what was written in this process's view, once no command is left in it.
void close_view(const Request& request, const OutsideFiles& outside);

}  // namespace autobuild
