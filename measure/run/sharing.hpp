#pragma once

#include "measure/prepare.hpp"
#include "measure/timing/balance.hpp"

namespace autobuild {

// The balanced value of a variant that divides the work among workers.
struct Sharing {
  std::string variant;
  std::string value;
  Values values;    // the other variants, and the inputs
  Balance balance;  // Its `runs` counts every run that the balancing took.
  double equal_cost = 0;
};

// Finds the best shares on this input, for each variant that divides the work among workers. Every run is
// verified against a run with equal shares.
std::vector<Sharing> balance_shares(const PreparedProject& project, const Values& input, Seconds deadline,
                                    Observer& observer);

// Gives a variant one more value to choose from.
void add_variant_value(Settings& settings, const std::string& variant, const std::string& value);

}  // namespace autobuild
