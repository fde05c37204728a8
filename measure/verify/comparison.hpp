#pragma once

#include "measure/verify/masks/masks.hpp"
#include "project/settings/settings.hpp"

namespace autobuild {

struct Difference {
  std::string where;  // Describes the first difference, as in `line 3: expected "...", got "..."`.
  // The smallest `tolerance` under which the two agree, if they differ only in numbers.
  std::optional<double> tolerance_needed;
};

// Returns 0 if the lines agree. Otherwise returns the tolerance that would make them agree, which is infinite
// if none would.
double tolerance_needed(const std::string& expected, const std::string& actual, const Tolerance& tolerance,
                        const LineMask* mask);

// `line 3: expected "...", got "..."`. An empty line is one that is missing.
std::string describe_lines(size_t number, const std::string& expected, const std::string& actual);

// Compares two files line by line. They must be equal byte for byte, apart from ignored lines, masked tokens
// and numbers within the tolerance. A binary file must be exactly equal. With `only_start`, the actual text
// may end after any line.
std::optional<Difference> compare_files(const fs::path& expected, const fs::path& actual,
                                        const VerifySettings& settings, const Masks& masks,
                                        bool only_start = false);

// Whether anything is left to compare, once the ignored lines and the timings are gone.
bool holds_results(const fs::path& file, const VerifySettings& settings, const Masks& masks);

// The tolerance to suggest if `needed` was just enough. It is larger, since a few runs do not show the widest
// spread.
double round_tolerance(double needed);

}  // namespace autobuild
