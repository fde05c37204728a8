#pragma once

// Starting the real tools. A program's name without a slash is looked for on PATH.

#include <optional>

#include "support/files/paths.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// The program and its arguments. Arguments that are too long for a command line go into a response file.
Words tool_command(const fs::path& program, const Words& arguments);

[[noreturn]] void become(const Words& argv);

// Runs a tool, and returns its exit status as a shell reports it.
int run_tool(const Words& argv);

struct ToolOutput {
  int status = 0;
  std::string text;  // of standard output and standard error together
};
ToolOutput capture_tool(const Words& argv);

// Shows what the tool says only if it fails.
int run_tool_quietly(const Words& argv);

}  // namespace autobuild
