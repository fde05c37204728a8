#pragma once

#include <random>

#include "tuner/search/encoder.hpp"

namespace autobuild {

// Configurations that lie a few changes from a leader.
class Neighbours {
 public:
  Neighbours(const ToolchainSpaces& spaces, HotFiles hot_files, uint64_t seed)
      : spaces_(spaces), hot_files_(std::move(hot_files)), random_(seed) {}

  // Adds to the pool every single change of the leader, and about three times `draws` random larger changes:
  // within one group of options, across groups, and to hot files alone.
  void add_changes(const Configuration& leader, int draws, std::set<Configuration>& pool);

  // Adds the outline of `a` with the refinements of `b`, and with the refinements of both.
  void add_crossings(const Configuration& a, const Configuration& b, std::set<Configuration>& pool) const;

 private:
  struct Change {
    Choice choice;
    const OptionRow* row;
  };
  std::vector<Change> changes_to(const Configuration& leader) const;
  // Draws a change at random. Those with a larger expected effect are likelier.
  const Change& any_of(const std::vector<Change>& changes);
  Configuration with_some(Configuration configuration, const std::vector<Change>& changes,
                          const Words& files);

  const ToolchainSpaces& spaces_;
  HotFiles hot_files_;
  std::mt19937_64 random_;
};

}  // namespace autobuild
