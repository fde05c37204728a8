#pragma once

#include "measure/budget_plan.hpp"

namespace autobuild {

// How long the baseline's steps took.
struct Costs {
  Seconds configure{};
  Seconds build{};
  Seconds run{};  // This includes the launcher and the verification.
};

// The wall time that a whole command may take. budget_plan.hpp says how it is divided.
class Budget {
 public:
  explicit Budget(Seconds total) : total_(total) {}

  Seconds total() const { return total_ - reserved_; }
  Seconds spent() const { return now() - started_; }
  Seconds left() const { return total() - spent(); }
  Seconds share(Share which) const { return share_of(total(), which); }
  // Sets this much aside, in place of any earlier reserve.
  void reserve(Seconds time) { reserved_ = time; }

  // Throws UsageError, with a budget that would do, unless there is time for `baseline_runs` more runs,
  // one trial and a confirmation.
  void require_enough(const Costs& costs, int baseline_runs) const;

  // Throws UsageError for a step of the baseline that had to be stopped after it had taken `costs`.
  [[noreturn]] void refuse_unfinished(const std::string& step, const Costs& costs) const;

 private:
  Seconds total_;
  Seconds reserved_{};
  Seconds started_ = now();
};

}  // namespace autobuild
