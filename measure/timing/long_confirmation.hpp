#pragma once

// The confirmation of a job that is too long for many whole runs. It has two tests, and a gain must pass
// both.
//
// The first is the usual test of confirmation.hpp, on fresh pairs of runs of the job's first part. It keeps
// false gains at its usual level whatever the noise does.
//
// The second shows that the gain holds for the whole job, and gives the figure that is reported. It compares
// a few whole runs in two ways. Their total times can be compared directly, but the machine may have drifted
// between the runs. Or each total is divided by the time of that same run's first part, which cancels the
// drift, and the gain of the part is taken from the first test. The two estimates are weighted by their
// variances, which come from how the intervals between progress points vary from run to run. Neighbouring
// intervals share their noise, so no variance is ever divided by the number of intervals.

#include "measure/timing/confirmation.hpp"
#include "support/time.hpp"

namespace autobuild {

// More pairs of a part add little, since the whole runs then limit the precision.
inline constexpr int most_part_pairs = 16;
// With fewer whole runs of the two builds together, too little is known of how they vary.
inline constexpr size_t fewest_whole_runs = 3;

struct WholeRun {
  double seconds = 0;
  double from_part = 0;  // The time that its first part would have suggested for it.
  // The times between progress points. Their number is a multiple of four, and zero if the run passed none.
  Vector intervals;
};

// Adds the verdict on the whole job to that on its `part`. The baseline must have two runs with intervals, or
// one if the finalist has two.
Confirmation judge_whole_runs(Confirmation part, const std::vector<WholeRun>& baseline,
                              const std::vector<WholeRun>& finalist);

// The time that a confirmation has, and what its runs cost.
struct ConfirmationTime {
  std::function<Seconds()> left;
  Seconds part_cost{};
  Seconds whole_cost{};
  // The pairs of the part may go this far beyond the time left, since one slow run spoils a test of few
  // pairs. So may the whole runs of a finalist that has passed the first test and would otherwise be lost.
  Seconds overrun{};

  bool allows_whole_runs(double count, bool may_overrun = false) const {
    return left() + (may_overrun ? overrun : Seconds(0)) > count * whole_cost;
  }
};

// The first test. Returns nothing if the finalist failed.
std::optional<Confirmation> confirm_part(const Measure& run_part, TrialId finalist,
                                         const ConfirmationTime& time, uint64_t seed);

struct LongJob {
  Measure run_part;
  std::function<std::optional<WholeRun>(TrialId)> run_whole;  // It gives nothing if the run failed.
  // The baseline's whole runs so far. It is called after the finalist's first whole run.
  std::function<std::vector<WholeRun>()> earlier_runs;
  // Asked if the finalist passes no progress point: whether `run_part` runs a build that stands in for it.
  std::function<bool()> has_stand_in;
  ConfirmationTime time;
};

// Returns nothing if the finalist failed.
std::optional<Confirmation> confirm_long_job(const LongJob& job, TrialId finalist, uint64_t seed);

}  // namespace autobuild
