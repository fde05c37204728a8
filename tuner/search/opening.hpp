#pragma once

// The trials that every search begins with. They make sure that a tuning is not beaten by a recipe that a
// user who knows the compilers would try, however few trials its budget buys.

#include "selector/model/prediction.hpp"
#include "tuner/search/encoder.hpp"

namespace autobuild {

struct Opening {
  // Each compiler's strongest recipe, and the network's first pick. These are always tried.
  std::vector<Pick> first;
  // The other recipes and picks, the likeliest first. They take turns with the search's own proposals.
  std::vector<Pick> later;
};

// The toolchain of each family that the network likes best, in its order.
Words leading_toolchains(const std::vector<Pick>& ranked);

// Adds the most promising memory allocator, if any is offered. That costs no build time and seldom makes a
// program slower.
Configuration with_best_heap(const Configuration& configuration, const ToolchainSpaces& spaces);

// `ranked` has every outline, and begins with the network's picks. With `compares_files`, each compiler also
// gets an early trial without LTO, in which the time of each file can be seen.
Opening opening_for(const ToolchainSpaces& spaces, const std::vector<Pick>& ranked, bool compares_files);

}  // namespace autobuild
