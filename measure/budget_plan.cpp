#include "measure/budget_plan.hpp"

#include <array>

namespace autobuild {
namespace {

// In the order of `Share`.
constexpr std::array<BudgetShare, 28> budget_shares{{
    {"sample_check", 1.0 / 10, "to see that the program accepts a sample of its matrix"},
    {"full_input", 0.4, "of the time left, to confirm on the full input after a sample"},
    {"long_job", 1.0 / 50, "for one run; a longer job is confirmed from a few whole runs"},
    {"experiment", 1.0 / 20, "for one experiment on the output; longer ones run side by side if they can"},
    {"whole_pair", 1.0 / 3, "for an interleaved pair of whole runs; a longer finalist runs alone"},
    {"baseline_runs", 1.0 / 40, "for further runs of your own build, which show how it varies"},
    {"project_tests", 1.0 / 3, "for the project's tests on your own build"},
    {"profiling", 1.0 / 8, "to profile the program"},
    {"work_shares", 1.0 / 3, "of the time left, to balance shares of the work"},
    {"neighbours", 1.0 / 20, "to see how many trials can run side by side"},
    {"batch", 1.0 / 15, "for one batch of trials"},
    {"first_build", 1.0 / 12, "for a compiler's first build, unless your own takes long"},
    {"later_build", 1.0 / 30, "for each of its later builds, likewise"},
    {"platform_build", 1.0 / 4, "for a build of another platform"},
    {"training_run", 1.0 / 8, "for the training run of a profile-guided build"},
    {"whole_trial", 1.0 / 25, "for a whole run of a trial, where its part is not enough"},
    {"early_races", 0.4, "may have passed while the first six trials still race"},
    {"final_race", 1.0 / 25, "kept for a last race of the leaders"},
    {"minimisation", 1.0 / 6, "kept for finding which flags matter"},
    {"lock_comparison", 1.0 / 6, "kept for comparing the leader with the lock's configuration"},
    {"confirmation", 1.0 / 4, "kept for the confirmation"},
    {"long_confirmation", 0.4, "kept for it instead if the job is long, out of what the baseline left"},
    {"diagnosis", 1.0 / 10, "kept for finding the cause of a wrong output, if there is one"},
    {"overrun", 1.0 / 12,
     "beyond the budget, if the finalist's whole build or runs are slower than expected"},
    {"plan_baseline_run", 1.0 / 30, "for the run that is profiled"},
    {"plan_profiling", 1.0 / 12, "to profile the program"},
    {"plan_work_shares", 0.6, "of the time left, to balance shares of the work"},
    {"machine_measurement", 1.0 / 4, "to measure a machine that was never measured"},
}};
static_assert(budget_shares.size() == static_cast<size_t>(Share::machine_measurement) + 1);

}  // namespace

std::span<const BudgetShare> tuning_plan() {
  return std::span(budget_shares).first(static_cast<size_t>(Share::plan_baseline_run));
}

Seconds share_of(Seconds budget, Share share) {
  return budget * budget_shares.at(static_cast<size_t>(share)).fraction;
}

}  // namespace autobuild
