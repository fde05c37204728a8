#pragma once

// Writes the man page and the shells' completions from the parser's own tables, so that they always match it.

#include "support/text/text.hpp"

namespace autobuild {

struct FlagHelp {
  Words names;        // "--jobs", "-j"
  std::string value;  // "FILE"; empty if it takes none
  std::string description;
};

struct CommandHelp {
  std::string name;
  std::string description;
  std::string example;
  std::vector<FlagHelp> flags;
};

// `kind` is "man", "bash" or "zsh".
std::string manual(const std::string& kind, const std::vector<CommandHelp>& commands);

}  // namespace autobuild
