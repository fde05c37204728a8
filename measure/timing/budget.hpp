#pragma once

#include "measure/budget_plan.hpp"

namespace autobuild {

// How long the baseline's steps took.
struct Costs {
  Seconds configure{};
  Seconds build{};
  Seconds run{};         // This includes the launcher and the verification.
  Seconds part{};        // The same for a run of the job's first part. It is zero if trials run whole.
  bool is_long = false;  // Whether the job has a part, and the budget holds only a few whole runs.
  bool has_whole_pairs = false;  // Whether it has a part, and is to be confirmed by a few interleaved pairs.
  bool experiments_side_by_side = false;  // Whether two of the experiments run at once, to save a whole run.

  Seconds trial_run() const { return part > Seconds(0) ? part : run; }
};

// The wall time that a whole command may take. budget_plan.hpp says how it is divided.
class Budget {
 public:
  explicit Budget(Seconds total) : total_(total) {}

  Seconds total() const { return total_ - reserved_; }
  Seconds spent() const { return now() - started_; }
  Seconds left() const { return total() - spent(); }
  Seconds share(Share which) const { return share_of(total(), which); }
  void extend(Seconds time) { total_ += time; }
  // Sets this much aside, in place of any earlier reserve.
  void reserve(Seconds time) { reserved_ = time; }

  // Throws UsageError, with a budget that would do, unless there is time for `baseline_runs` more runs,
  // one trial and a confirmation. The message gives `why_whole` as the reason that trials run whole.
  void require_enough(const Costs& costs, int baseline_runs, const std::string& why_whole = "") const;

  // Throws UsageError for a step of the baseline that had to be stopped after it had taken `costs`.
  [[noreturn]] void refuse_unfinished(const std::string& step, Costs costs) const;

 private:
  Seconds total_;
  Seconds reserved_{};
  Seconds started_ = now();
};

}  // namespace autobuild
