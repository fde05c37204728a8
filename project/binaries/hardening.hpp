#pragma once

#include <set>
#include <string>

#include "support/files/paths.hpp"

namespace autobuild {

// The protections that a linked executable or shared library shows in its headers.
using Hardening = std::set<std::string>;

inline constexpr const char* position_independence = "position independence (PIE)";
inline constexpr const char* immediate_binding = "immediate binding (full RELRO)";

Hardening hardening_of(const fs::path& binary);

}  // namespace autobuild
