#pragma once

#include "tuner/measurement/balance.hpp"
#include "tuner/session.hpp"

namespace autobuild {

struct Sharing {
  std::string variant;
  std::string value;
  Values values;    // the other variants, and the inputs
  Balance balance;  // its runs are all that it took
  double equal_cost = 0;
};

// For each variant that is shares of the work, finds the balance on this input, and adds it to the variant's
// values. Every run is verified against one with equal shares.
std::vector<Sharing> balance_shares(Session& session, const Values& input, Seconds deadline);

}  // namespace autobuild
