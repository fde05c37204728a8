#pragma once

#include "tuner/parallel/shared_search.hpp"
#include "tuner/search/search.hpp"
#include "tuner/trials/local_executor.hpp"

namespace autobuild {

// What is known of a project when its trials begin.
struct SearchSetup {
  const PreparedProject& project;
  SearchSpace& search_space;
  const Ranking& ranking;
  Profile profile;
  Budget& budget;
  SearchRules rules;
};

// All that one process needs in order to choose, build and run trials.
struct Worker {
  Worker(const SearchSetup& setup, TrialObserver& observer, TrialSet::Save save);

  LocalExecutor executor;
  Search search;
  TrialSet trial_set;
  SharedSearch shared_search;
  SearchLoop loop;
};

}  // namespace autobuild
