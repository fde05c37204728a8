#pragma once

#include "project/settings.hpp"
#include "tuner/verification/masks.hpp"

namespace autobuild {

struct Difference {
  std::string where;  // the first one: `line 3: expected "...", got "..."`
  // The smallest `tolerance` under which the two agree, if they differ only in numbers.
  std::optional<double> tolerance_needed;
  std::string line;  // the expected one there
};

// Compares two files as streams. They must be equal byte for byte, but for ignored lines, masked figures
// and numbers within the tolerance. A binary file has none of those.
std::optional<Difference> compare_files(const fs::path& expected, const fs::path& actual,
                                        const VerifySettings& settings, const Masks& masks);

// Learns from every line in which two runs of the baseline differ. False if their lines do not pair up.
bool learn_masks(const fs::path& first, const fs::path& other, bool other_has_fast_clock,
                 const VerifySettings& settings, Masks& masks);

// Whether anything is left to compare, once the ignored lines and the timings are gone.
bool holds_results(const fs::path& file, const VerifySettings& settings, const Masks& masks);

}  // namespace autobuild
