#pragma once

#include "measure/prepare.hpp"

namespace autobuild {

// Turns the PC samples of one program's builds into rows about their hot functions.
class FunctionRows {
 public:
  explicit FunctionRows(const PreparedProject& project) : project_(project) {}

  // The rows of the functions that are hot in this build or in the baseline, which must be asked for first.
  // There are none if the samples are too few, or the binaries are stripped.
  std::vector<FunctionRow> of_build(const std::string& slot, const PcSamples& samples, double speedup);

 private:
  const std::string& id_of(const std::string& name);

  const PreparedProject& project_;
  std::set<std::string> hot_in_baseline_;
  std::map<std::string, std::string> ids_;
};

}  // namespace autobuild
