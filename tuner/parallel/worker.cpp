#include "tuner/parallel/worker.hpp"

namespace autobuild {
namespace {

Search search_for(const SearchSetup& setup, LocalExecutor& executor) {
  const SearchSpace& space = setup.search_space;
  executor.build_only(parts_worth_building(setup.project, setup.profile.hot_sources));
  if (!setup.profile.hot_sources.shares.empty()) executor.runner().time_files(space.hot_files);
  return {space.spaces, setup.ranking, space.hot_files, setup.rules.seed, executor.times_files()};
}

// Another node has made its own profile, and so may offer other options and hot files.
Filter offered_by(const SearchSpace& space) {
  return [&space](const Configuration& configuration) {
    return space.offers(configuration) && std::ranges::all_of(configuration.files, [&](const auto& file) {
             return space.hot_files.contains(file.first);
           });
  };
}

}  // namespace

Worker::Worker(const SearchSetup& setup, TrialObserver& observer, TrialSet::Save save)
    : executor(setup.project, setup.search_space, setup.budget, observer, setup.profile),
      search(search_for(setup, executor)),
      trial_set(executor, setup.search_space.spaces, executor.baseline_runs(), setup.rules.seed, observer,
                std::move(save)),
      shared_search(search, trial_set, offered_by(setup.search_space)),
      loop(trial_set, shared_search, setup.rules, observer) {}

}  // namespace autobuild
