#pragma once

// Many programs print how they were built: the compiler's name, version, flags and path, and the date of the
// build. No experiment on a run can vary these. But the baseline's build was recorded, so their exact text is
// known and can be looked for in the output.

#include <ctime>
#include <set>

#include "measure/verify/masks/masks.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

struct BuildFacts {
  Words banners;      // the first line of each compiler's --version
  Words levels;       // "-O2"
  std::string shims;  // the folder in which the build found its compilers
  std::time_t started = 0;
  std::time_t ended = 0;
  std::vector<fs::path> binaries;
};

class BuildBanner {
 public:
  explicit BuildBanner(BuildFacts facts);

  // The tokens of this line that tell of the build.
  LineMask mask_of(std::string_view line) const;

 private:
  std::vector<std::string_view> compiler_words(std::string_view line) const;
  std::vector<std::string_view> date_words(std::string_view line) const;

  BuildFacts facts_;
  std::set<std::string> banner_words_;
  std::set<std::string> versions_;  // "12.2.0"
  std::set<std::string> moments_;   // each second and day of the build, as "23:29:06" and "2026-12-29"
  std::set<std::string> days_and_years_;
};

}  // namespace autobuild
