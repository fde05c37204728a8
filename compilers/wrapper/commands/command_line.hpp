#pragma once

#include <optional>

#include "compilers/language.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// An option with its separate value, or an input file.
struct Argument {
  std::string text;
  std::optional<std::string> value;
};

struct SourceFile {
  std::string path;
  Language language;
};

// What a compiler driver was asked to do.
struct CommandLine {
  // `preprocess` includes listing dependencies, and `query` is any other command that makes no code. A `link`
  // may compile its sources first.
  enum class Mode { query, preprocess, compile, link };

  std::vector<Argument> arguments;
  Mode mode = Mode::query;
  std::vector<SourceFile> sources;
  Words inputs;  // All input files, including sources and objects.
  std::string output;
  std::string level;  // the last -O option
  std::string arch;   // the last -march option

  bool has(std::string_view patterns) const;
  bool links_a_program() const;
  bool makes_code() const { return mode == Mode::compile || mode == Mode::link; }
  // The file that the command makes from a source: an object, or the executable.
  std::string output_for(const SourceFile& source) const;
};

// Response files must have been expanded.
CommandLine parse_command_line(const Words& words, Language driver);

std::optional<Language> language_of_file(std::string_view path);

bool is_level(std::string_view argument);

// The optimisation level as a number from 0 to 3. Without an -O option it is 0.
int level_number(std::string_view level);

}  // namespace autobuild
