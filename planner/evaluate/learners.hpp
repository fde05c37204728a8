#pragma once

// Ways to learn which variant wins, for `eval` to compare.

#include <functional>

#include "planner/domain.hpp"

namespace autobuild {

struct Learner {
  std::string name;
  std::string readable;  // what a person would have to read to follow its choice
  // Returns a variant for each query. Every variant must have been measured in some probe.
  std::function<std::vector<size_t>(const Domain&, const std::vector<Probe>&, size_t variants,
                                    const std::vector<Values>& queries)>
      choose;
};

std::vector<Learner> plan_learners();

}  // namespace autobuild
