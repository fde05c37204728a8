#pragma once

// A program's reuse distances, which the second LLVM pass plugin samples.

#include <array>
#include <vector>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace autobuild {

// Accesses for which so many bytes of other lines were touched since their own was.
struct Reuses {
  double low = 0;
  double high = 0;
  double scattered = 0;
  double streaming = 0;  // a neighbouring line came just before, so a prefetcher can follow
  double chained = 0;    // not so, and its address waited for the last such access

  double count() const { return scattered + streaming + chained; }
};

inline constexpr std::array reuse_kinds{&Reuses::scattered, &Reuses::streaming, &Reuses::chained};

// Summed over threads and processes, each with a cache of its own.
struct Locality {
  double instructions = 0;
  double accesses = 0;  // 0 if nothing was counted
  double atomics = 0;
  double barriers = 0;         // of the thread that met most
  std::vector<Reuses> reuses;  // the nearest first
  Reuses first_touches;

  // In a fully associative LRU cache of 64-byte lines.
  Reuses misses(double cache_bytes) const;
  double miss_ratio(double cache_bytes) const {
    return std::min(misses(cache_bytes).count() / accesses, 1.0);
  }
  double footprint() const { return 64 * first_touches.count(); }
};

// As counting_flags. The program leaves its report where counting_environment says.
Words reuse_flags();

Locality read_locality(const fs::path& folder);

}  // namespace autobuild
