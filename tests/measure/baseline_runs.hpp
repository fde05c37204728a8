#pragma once

#include "measure/verify/reference.hpp"
#include "support/files/files.hpp"

namespace autobuild {

// What a baseline printed in its experiments. The control is as the fast one unless it is given.
struct Experiments {
  std::string slow;
  std::string fast;
  std::optional<std::string> control;
};

// The reference of a baseline that printed these texts.
class Expected {
 public:
  explicit Expected(const Words& plain, const std::optional<Experiments>& experiments = {},
                    const VerifySettings& settings = {}, const BuildFacts& build = {})
      : reference_(settings, std::nullopt, folder_.path() / "reference") {
    for (const std::string& text : plain) reference_.add_run(printed(text));
    reference_.learn_from_build(BuildBanner(build));
    if (experiments) {
      reference_.add_experiment(Experiment::slow, printed(experiments->slow), {});
      reference_.add_experiment(Experiment::fast, printed(experiments->fast), {.processes = {"4001"}});
      reference_.add_experiment(Experiment::control,
                                printed(experiments->control.value_or(experiments->fast)),
                                {.processes = {"4007"}});
      reference_.learn_from_experiments();
    }
    coverage = reference_.settle();
  }
  bool accepts(const std::string& text) { return !reference_.compare(printed(text)); }
  Coverage coverage;

 private:
  Outputs printed(const std::string& text) {
    write_file(folder_.path() / "out", text);
    write_file(folder_.path() / "err", "");
    return {folder_.path() / "out", folder_.path() / "err", {}};
  }
  TemporaryDirectory folder_;
  Reference reference_;
};

}  // namespace autobuild
