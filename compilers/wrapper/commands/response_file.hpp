#pragma once

#include "support/text/text.hpp"

namespace autobuild {

// GCC's syntax: white space separates, quotes group, and a backslash escapes anywhere.
Words parse_response_text(std::string_view text);
std::string to_response_text(const Words& words);

// Replaces each @file by its words. One that cannot be read stays, as in GCC. Throws past 32 levels.
Words expand_response_files(const Words& arguments);

}  // namespace autobuild
