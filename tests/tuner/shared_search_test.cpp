#include <doctest/doctest.h>

#include "profiler/hardware/cores.hpp"
#include "support/files/files.hpp"
#include "tests/tuner/simulated_workers.hpp"
#include "tuner/parallel/places.hpp"
#include "tuner/parallel/search_folder.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

namespace {

double likes_clang_with_polly(const Configuration& each) {
  return (each.family() == Family::clang ? 1.1 : 0.95) * (each.has("polly") ? 1.2 : 1);
}

}  // namespace

TEST_CASE("four workers make several times the trials of one, and no trial twice") {
  SimulatedCluster one(likes_clang_with_polly, 1, Seconds(60), 1);
  SimulatedCluster four(likes_clang_with_polly, 4, Seconds(60), 1);
  one.tune();
  const Verdict verdict = four.tune();
  const std::vector<Trial>& trials = four.coordinator().trial_set.trials();
  CHECK(2 * trials.size() > 5 * one.coordinator().trial_set.trials().size());
  CHECK(verdict.confirmation.confirmed);
  CHECK(likes_clang_with_polly(four.coordinator().built.at(verdict.finalist.value_or(0))) > 1.3);
  std::set<Configuration> tried;
  for (size_t index = 1; index < four.workers.size(); ++index) {
    for (const Trial& trial : four.workers[index].trial_set.trials())
      CHECK(tried.insert(trial.configuration).second);
  }
}

TEST_CASE("a slow node's trials look no slower than a fast one's") {
  SimulatedCluster cluster([](const Configuration&) { return 1.0; }, 2, Seconds(120), 2, 1.5);
  CHECK_FALSE(cluster.tune().confirmation.confirmed);
  for (const SimulatedWorker& worker : cluster.workers) {
    Vector speedups;
    for (const Trial& trial : worker.trial_set.trials()) speedups.push_back(trial.speedup.value_or(1));
    CHECK(median(speedups) == doctest::Approx(1).epsilon(0.06));
  }
}

TEST_CASE("a trial that later fails for another worker is rejected by the coordinator") {
  SimulatedCluster cluster(likes_clang_with_polly, 2, Seconds(120), 1);
  while (cluster.coordinator().trial_set.trials().size() < 10) cluster.step();
  TrialSet& other = cluster.workers[1].trial_set;
  other.reject(1, TrialStatus::wrong_output, "line 3 differs");
  cluster.tune();
  const std::vector<Trial>& trials = cluster.coordinator().trial_set.trials();
  const auto adopted = std::ranges::find(trials, other.trial(1).configuration, &Trial::configuration);
  REQUIRE(adopted != trials.end());
  CHECK(adopted->reason == "line 3 differs");
}

TEST_CASE("workers meet through a folder, where a half-written report waits") {
  const TemporaryDirectory scratch;
  const Workspace workspace(scratch.path() / "project", scratch.path());
  const SearchFolder folder(scratch.path() / "search");
  const auto first = folder.join(workspace);
  const fs::path file = list_folder(scratch.path() / "search/reports").at(0);
  const auto second = folder.join(workspace);
  Trial trial;
  trial.configuration = outlines().front().configuration;
  CHECK(first->claim(trial.configuration));
  CHECK_FALSE(second->claim(trial.configuration));
  CHECK_FALSE(second->read_news().at(0).trial.has_value());
  first->report(trial, {trial.configuration, 0.25, 0.01, {}, false, {{"a.c", {0.5, 0.02, 0.75}}}});
  const std::string whole = read_file(file);
  fs::resize_file(file, whole.size() - 1);
  CHECK(second->read_news().empty());
  write_file(file, whole);
  const Observation seen = second->read_news().at(0).observation;
  CHECK(seen.gain == 0.25);
  CHECK(seen.files.at("a.c").share == 0.75);
  CHECK(first->read_news().empty());

  CHECK(folder.try_to_coordinate("one"));
  folder.note_end_of("two");
  CHECK_FALSE(folder.try_to_coordinate("two"));
  folder.note_end_of("one");
  CHECK(folder.try_to_coordinate("two"));
}

TEST_CASE("only as many places are used as leave the baseline's speed alone") {
  const auto always = [] { return true; };
  // The memory can feed twenty runs.
  const auto saturating = [](size_t places) { return std::max(static_cast<double>(places) / 20, 1.0); };
  CHECK(undisturbed_places(64, saturating, always) == 16);
  CHECK(undisturbed_places(64, [](size_t) { return 1.3; }, always) == 1);
  CHECK(undisturbed_places(64, [](size_t) { return std::nullopt; }, always) == 1);
  CHECK(undisturbed_places(8, [tests = 0](size_t) mutable { return ++tests == 1 ? 1.4 : 1; }, always) == 8);
  CHECK(divide_cores({{0, 4}, {1, 5}, {2, 6}}, 2) == std::vector<ProcessorSet>{{0, 4, 1, 5}, {2, 6}});
}
