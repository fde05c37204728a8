#pragma once

#include "support/text/text.hpp"

namespace autobuild {

class Parser;
using CommandDeclaration = void (*)(Parser&);

// Parses the command line, carries out the command that it names, and reports any error. Returns the exit
// status.
int dispatch(const Words& words, const std::vector<CommandDeclaration>& commands);

}  // namespace autobuild
