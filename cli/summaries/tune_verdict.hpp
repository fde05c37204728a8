#pragma once

#include "tuner/tune.hpp"

namespace autobuild {

// How a tuning ended, in the words of the summary's first and last lines.
struct VerdictText {
  std::string reason;  // A fixed word for scripts, which the JSON document has beside the status.
  std::string headline;
  std::string next;
};

VerdictText verdict_text(const TuneResult& result);

// Whether it failed to build, crashed, hung or gave a wrong output.
bool is_rejected(const Trial& trial);

std::string log_of(const Trial& trial);
std::string replay_of(const Trial& trial);

// "95% interval 1.10× to 1.21×, from 12 pairs of fresh runs"
std::string interval_of(const Confirmation& confirmation);

}  // namespace autobuild
