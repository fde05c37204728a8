#pragma once

#include "measure/verify/masks/evidence.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {

// One stream or file, as each run of the baseline left it.
struct OutputVersions {
  fs::path expected;
  std::vector<fs::path> repeats;
  std::optional<fs::path> slow;
  fs::path fast;
  fs::path control;
  std::optional<fs::path> mirror;
};

// What one round of experiments showed about it.
struct OutputEvidence {
  std::vector<std::pair<size_t, LineMask>> masks;  // by line
  std::vector<std::pair<size_t, LineMask>> zeros;  // See LineEvidence::zeros.
  // Lines that the program prints only when enough time has passed, such as progress reports.
  Words extra_lines;
  // Those of the extra lines whose results are known, each with the mask of its timings.
  std::vector<std::pair<std::string, LineMask>> reports;
  bool shows_time_limit = false;
  bool shows_randomness = false;
};

OutputEvidence weigh_output(const OutputVersions& output, const Processes& processes,
                            const std::vector<Pattern>& ignore);

// The figure that the user's metric reads, if this line has it.
LineMask metric_mask(std::string_view line, const Pattern& metric);

}  // namespace autobuild
