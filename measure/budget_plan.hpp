#pragma once

// The one table of how a command divides its budget. Each share is an upper limit for one step. What a step
// leaves unspent goes to the trials, so the shares do not add up to one.

#include <span>
#include <string_view>

#include "support/time.hpp"

namespace autobuild {

enum class Share {
  // Of `tune`, in the order of its steps.
  sample_check,
  full_input,
  long_job,
  experiment,
  whole_pair,
  baseline_runs,
  project_tests,
  profiling,
  work_shares,
  neighbours,
  batch,
  first_build,
  later_build,
  platform_build,
  training_run,
  whole_trial,
  early_races,
  final_race,
  minimisation,
  lock_comparison,
  confirmation,
  long_confirmation,
  diagnosis,
  overrun,
  // Of `plan` and `predict`.
  plan_baseline_run,
  plan_profiling,
  plan_work_shares,
  machine_measurement,
};

struct BudgetShare {
  std::string_view name;     // its key in the JSON document of --dry-run
  double fraction;           // of the whole budget, unless `purpose` says otherwise
  std::string_view purpose;  // follows the time, as in "75 s to profile the program"
};

// The shares of `tune`.
std::span<const BudgetShare> tuning_plan();

Seconds share_of(Seconds budget, Share share);

}  // namespace autobuild
