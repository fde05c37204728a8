// Each process leaves one report, in lines like these:
//
//   thread 9000 3000 0 4 0       its instructions, accesses, atomics and barriers
//   reuse 8192 9216 160 480 0    between these distances, so many scattered, streaming and chained accesses
//   first 0 0 16 64 0            likewise, of lines that it had never touched

#include "features/locality.hpp"

#include <fstream>
#include <map>

#include "support/files/files.hpp"
#include "support/files/locations.hpp"

namespace autobuild {

Reuses Locality::misses(double cache_bytes) const {
  Reuses all = first_touches;
  for (const Reuses& each : reuses) {
    const double share = std::clamp((each.high - cache_bytes) / (each.high - each.low), 0.0, 1.0);
    for (const auto kind : reuse_kinds) all.*kind += share * each.*kind;
  }
  return all;
}

Words reuse_flags() { return {"-O2", "-fpass-plugin=" + companion("autobuild-reuse.so").string()}; }

Locality read_locality(const fs::path& folder) {
  Locality locality;
  std::map<double, Reuses> by_distance;
  for (const fs::path& file : list_folder(folder)) {
    std::ifstream stream(file);
    std::array<double, 5> numbers{};
    for (std::string kind;
         stream >> kind >> numbers[0] >> numbers[1] >> numbers[2] >> numbers[3] >> numbers[4];) {
      if (kind == "thread") {
        locality.instructions += numbers[0];
        locality.accesses += numbers[1];
        locality.atomics += numbers[2];
        locality.barriers = std::max(locality.barriers, numbers[3]);
        continue;
      }
      Reuses& own = kind == "first" ? locality.first_touches : by_distance[numbers[0]];
      own = {numbers[0], numbers[1], own.scattered + numbers[2], own.streaming + numbers[3],
             own.chained + numbers[4]};
    }
  }
  for (const auto& [low, reuses] : by_distance) locality.reuses.push_back(reuses);
  // A program may do all its work in registers.
  if (locality.instructions > 0) locality.accesses = std::max(locality.accesses, 1.0);
  return locality;
}

}  // namespace autobuild
