#pragma once

#include "lock/lock.hpp"

namespace autobuild {

// How every exported file begins.
inline constexpr std::string_view export_mark = "# Written by `autobuild export`.";

struct ExportOptions {
  std::string format;
  fs::path output;  // where the text will go; empty for standard output
  // If empty, this processor's entry is exported, and the file applies the tuned target only on processors
  // that have its instructions.
  std::string processor;
};

struct Exported {
  std::string text;
  std::string type;
  std::optional<Winner> winner;  // If absent, the exported file changes nothing.
  std::string usage;
  Words warnings;
};

// Writes the winner of the nearest lock as one file that needs neither autobuild nor the lock.
Exported export_locked(const ExportOptions& options);

}  // namespace autobuild
