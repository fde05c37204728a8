#pragma once

#include <random>

#include "tuner/search/point.hpp"

namespace autobuild {

// Configurations that lie a few changes from a leader.
class Neighbours {
 public:
  Neighbours(const Spaces& spaces, HotFiles hot_files, uint64_t seed)
      : spaces_(spaces), hot_files_(std::move(hot_files)), random_(seed) {}

  // Every single change, and about three times `sampled` larger ones: within a group of options, across
  // groups, and to hot files alone.
  void add_changes(const Configuration& leader, int sampled, std::set<Configuration>& pool);

  // One's outline with the other's refinements, and with those of both.
  void add_crossings(const Configuration& a, const Configuration& b, std::set<Configuration>& pool) const;

 private:
  struct Change {
    Choice choice;
    const OptionRow* row;
  };
  std::vector<Change> changes_to(const Configuration& leader) const;
  // Those with more to gain are likelier.
  const Change& any_of(const std::vector<Change>& changes);
  Configuration with_some(Configuration configuration, const std::vector<Change>& changes,
                          const Words& files);

  const Spaces& spaces_;
  HotFiles hot_files_;
  std::mt19937_64 random_;
};

}  // namespace autobuild
