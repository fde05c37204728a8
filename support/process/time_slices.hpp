#pragma once

// Runs several commands in turns of some milliseconds, so that only one of them runs at any moment, and all
// of them meet the same slow and fast spells of the machine.

#include "support/process/process.hpp"

namespace autobuild {

struct SlicedCommand {
  Command command;
  Seconds slice{};
  fs::path pause_file;  // It is made for the command's RunningClock.
};

// Whether the kernel lists the children of a process, without which a command cannot be paused whole.
bool can_run_in_slices();

// A command's elapsed time and its timeout count only its own slices.
std::vector<Exit> run_in_slices(const std::vector<SlicedCommand>& commands);

}  // namespace autobuild
