#pragma once

#include "tuner/budget_plan.hpp"

namespace autobuild {

// What the baseline showed things to cost.
struct Costs {
  Seconds configure{};
  Seconds build{};
  Seconds run{};  // launcher and verification included
};

// Wall time for a whole command.
class Budget {
 public:
  explicit Budget(Seconds total) : total_(total) {}

  Seconds total() const { return total_ - reserved_; }
  Seconds spent() const { return now() - started_; }
  Seconds left() const { return total() - spent(); }
  Seconds share(Share which) const { return share_of(total(), which); }
  // Takes this much out of the total, in place of any earlier reserve.
  void reserve(Seconds time) { reserved_ = time; }

  // Throws UsageError, with a budget that would do, unless there is time for `baseline_runs` more runs,
  // one trial and a confirmation.
  void require_enough(const Costs& costs, int baseline_runs) const;

  // For a baseline step that was stopped when it had taken `costs`.
  [[noreturn]] void refuse_unfinished(const std::string& step, const Costs& costs) const;

 private:
  Seconds total_;
  Seconds reserved_{};
  Seconds started_ = now();
};

}  // namespace autobuild
