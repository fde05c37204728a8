#include "tuner/lock_update.hpp"

#include <doctest/doctest.h>

#include "support/files/files.hpp"
#include "tests/tuner/simulation.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

namespace {

Configuration locked() { return {"gcc-12", {{"level", "O3"}, {"lto", "on"}}}; }

int replacements(const SimulatedExecutor::Truth& truth) {
  int replaced = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    SimulatedExecutor machine(truth, Seconds(120), seed);
    machine.locked = locked();
    replaced += machine.tune().finalist != 1 ? 1 : 0;
  }
  return replaced;
}

LockEntry old_entry() {
  return {.type = "a",
          .winner = Winner{.configuration = locked(), .compiler_version = "12.2.0"},
          .speedup = {1.5, 1.4, 1.6},
          .settings = {.run = "./app"}};
}

}  // namespace

TEST_CASE("the lock's configuration is not replaced by its equals") {
  CHECK(replacements([](const Configuration& each) { return each.has("lto") ? 1.3 : 1; }) <= 1);
}

TEST_CASE("the lock's configuration is replaced by a better one") {
  CHECK(replacements([](const Configuration& each) {
          return (each.has("lto") ? 1.3 : 1) * (each.has("target") ? 1.2 : 1);
        }) >= 16);
}

TEST_CASE("the lock stands until its gain is shown to be gone, or it fails") {
  LockEntry no_gain = old_entry();
  no_gain.winner.reset();
  Trial locked_trial;
  locked_trial.number = 1;
  locked_trial.status = TrialStatus::ok;
  locked_trial.configuration = locked();
  const auto stands = [&](const Vector& costs, const Trial* trial) {
    const Verdict verdict{1, judge_pairs(Vector(costs.size(), 1), costs)};
    return still_stands("", old_entry(), {no_gain, {}, verdict, trial});
  };
  const Vector in_doubt{0.5, 1.2, 0.6, 1.1, 0.7, 1.3, 0.6, 1.2, 0.7, 1.1};
  CHECK(stands(in_doubt, &locked_trial));
  CHECK(stands(in_doubt, nullptr));
  CHECK_FALSE(stands(Vector(16, 1), &locked_trial));
  locked_trial.status = TrialStatus::wrong_output;
  CHECK_FALSE(stands(in_doubt, &locked_trial));
}

TEST_CASE("the same winner rewrites the lock only for a new compiler, other settings or changed code") {
  const TemporaryDirectory root;
  const fs::path trained = root.path() / "trained";
  LockEntry old = old_entry();
  old.winner->profiled = "first code";
  write_file(trained / "a.gcda", "counts");
  write_lock(root.path(), old, {trained});
  LockEntry fresh = old;
  fresh.speedup = {1.7, 1.6, 1.8};
  fresh.settings.budget *= 2;
  const auto stands = [&] { return still_stands(root.path(), old, {fresh, {trained}, Verdict()}); };

  fresh.winner->profiled = "second code";
  CHECK(stands());
  write_file(trained / "a.gcda", "other counts");
  CHECK_FALSE(stands());
  fresh.winner->profiled = "first code";
  CHECK(stands());
  SUBCASE("compiler") { fresh.winner->compiler_version = "12.3.0"; }
  SUBCASE("settings") { fresh.settings.run = "./app large"; }
  SUBCASE("lost profile") { remove_tree(root.path() / profiles_folder); }
  CHECK_FALSE(stands());
}
