#pragma once

#include "tuner/lock.hpp"

namespace autobuild {

// How every exported file begins.
inline constexpr std::string_view export_mark = "# Written by `autobuild export`.";

struct ExportOptions {
  std::string format;
  fs::path output;        // where the text will go; empty for standard output
  std::string processor;  // empty: this one, and then a processor that lacks its instructions is spared them
};

struct Exported {
  std::string text;
  std::string type;
  std::optional<Winner> winner;  // absent: the text changes nothing
  std::string usage;
  Words warnings;
};

// The nearest lock's winner, as one file that needs neither autobuild nor the lock.
Exported export_locked(const ExportOptions& options);

}  // namespace autobuild
