#pragma once

#include "measure/verify/disagreements.hpp"
#include "measure/verify/masks/build_banner.hpp"
#include "measure/verify/masks/mask_learning.hpp"

namespace autobuild {

// What a run left: its two streams, and files by their path in the project, or else their absolute path.
struct Outputs {
  fs::path output;
  fs::path errors;
  std::map<std::string, fs::path> files;
};

// What the comparison covers, for the summary and the lock.
struct Coverage {
  Words compared;  // "stdout", file names, or the checker
  Words masked;    // example lines
  Tolerance tolerance;
  bool by_checker = false;
  bool verified = false;      // something besides the exit status is checked
  std::string open_rounding;  // Why the baseline itself leaves rounding to the optimiser, if it does.
};

// The baseline's output, which every candidate must match.
class Reference {
 public:
  // Keeps its copies in `folder`, which it empties.
  Reference(VerifySettings settings, std::optional<Pattern> metric, fs::path folder);

  // Adds a run of the baseline, and moves its files into the reference's folder. The first run is the
  // expected one. Throws UsageError if it lacks a file that the settings name.
  void add_run(const Outputs& outputs);
  // Adds an experiment in the same way. Returns whether its output differs from the expected run's.
  bool add_experiment(Experiment experiment, const Outputs& outputs, const ExperimentRecord& record);

  struct Signs {
    bool of_time_limit = false;
    bool of_randomness = false;
  };
  // Adds the masks that the experiments since the last call support.
  Signs learn_from_experiments();
  // Adds the masks for the user's metric, and for what the program prints about its own build.
  void learn_from_build(const BuildBanner& banner);

  bool runs_are_equal() const;
  // The differences among the plain runs, and from a `later` run if one is given.
  Disagreements disagreements(const Outputs* later = nullptr) const;
  std::string describe(const Disagreements& disagreements) const;

  // Ends the learning. Throws Failure if the baseline disagrees with itself.
  Coverage settle();

  std::optional<Difference> compare(const Outputs& outputs) const;
  // Compares what a stopped run has printed so far. It cuts off the unfinished last line of each stream.
  std::optional<Difference> compare_start(const Outputs& outputs) const;

 private:
  struct Item {
    fs::path file;
    std::string hash;
    std::string name;  // as its run called it
  };
  using Items = std::map<std::string, Item>;  // by "stdout", "stderr" or "files/PATH"
  Items select(const Outputs& outputs) const;
  Items keep(const Outputs& outputs, const std::string& label);
  Items with_expected_names(Items items, bool by_order) const;
  void learn_name(const std::string& name, const Processes& processes);
  Words examples_of(const std::string& name) const;

  VerifySettings settings_;
  std::optional<Pattern> metric_;
  fs::path folder_;
  std::vector<Items> runs_;
  std::map<Experiment, std::pair<Items, ExperimentRecord>> experiments_;
  std::map<std::string, Masks> masks_;
  // The masks for the names of files that are named after the date, the host or the process.
  std::map<std::string, LineMask> name_masks_;
};

}  // namespace autobuild
