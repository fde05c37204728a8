#pragma once

#include "compilers/wrapper/commands/command_line.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// What a command does differently from the rest of its project on purpose, and therefore keeps.
struct Departures {
  bool level = false;
  bool target = false;
  bool no_lto = false;
  // Whether the command belongs to a debug build, is instrumented, or is for another environment. Such a
  // command keeps its level and target, gets no LTO, PGO or other tuned flag, and has nothing of ours linked
  // in.
  bool untuned = false;
};

// `directory` is where the command runs.
Departures departures_of(const CommandLine& line, const Recipe& recipe, const fs::path& directory);

// Whether it has -O0 or -Og, or asks for debug information without optimisation.
bool looks_like_debug(const CommandLine& line);

// Its flags for instrumentation or for another environment.
Words special_flags(const CommandLine& line);

// Whether it says -fno-lto, or asks for an output that LTO would not produce: assembly text or a .dwo file.
bool forbids_lto(const CommandLine& line);

// Whether it makes code for another kind of processor, such as BPF or WebAssembly, or emits LLVM IR. Only the
// compiler that the project names can do that.
bool is_for_another_machine(const CommandLine& line);

}  // namespace autobuild
