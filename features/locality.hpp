#pragma once

// A program's reuse distances, which an LLVM pass plugin measures. An access's reuse distance is the number
// of bytes of other cache lines that were touched since its own line last was.

#include <array>
#include <vector>

#include "support/files/paths.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// The accesses whose reuse distance is between `low` and `high`, by their kind.
struct Reuses {
  double low = 0;
  double high = 0;
  double scattered = 0;
  double streaming = 0;  // A neighbouring line was touched just before, so a prefetcher can follow.
  double chained = 0;    // Its address depends on an earlier load, as when a list is walked.

  double count() const { return scattered + streaming + chained; }
};

inline constexpr std::array reuse_kinds{&Reuses::scattered, &Reuses::streaming, &Reuses::chained};

// The counts are summed over threads and processes, and each of those is taken to have its own cache.
struct Locality {
  double instructions = 0;
  double accesses = 0;  // 0 if nothing was counted
  double atomics = 0;
  double barriers = 0;         // The number of barriers of the thread that met the most.
  std::vector<Reuses> reuses;  // the nearest first
  Reuses first_touches;

  // In a fully associative LRU cache of 64-byte lines.
  Reuses misses(double cache_bytes) const;
  double miss_ratio(double cache_bytes) const {
    return std::min(misses(cache_bytes).count() / accesses, 1.0);
  }
  double footprint() const { return 64 * first_touches.count(); }
};

// The flags that load the reuse plugin. The program leaves its report where counting_environment says.
Words reuse_flags();

Locality read_locality(const fs::path& folder);

}  // namespace autobuild
