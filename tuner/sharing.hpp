#pragma once

#include "tuner/measurement/balance.hpp"
#include "tuner/prepare.hpp"

namespace autobuild {

struct Sharing {
  std::string variant;
  std::string value;
  Values values;    // the other variants, and the inputs
  Balance balance;  // its runs are all that it took
  double equal_cost = 0;
};

// For each variant that is shares of the work, finds the balance on this input.
// Every run is verified against one with equal shares.
std::vector<Sharing> balance_shares(const PreparedProject& project, const Values& input, Seconds deadline, Observer& observer);

// Gives a variant one more value to choose from.
void add_variant_value(Settings& settings, const std::string& variant, const std::string& value);

}  // namespace autobuild
