#pragma once

#include "tuner/verification/comparison.hpp"

namespace autobuild {

// What a run left: its two streams, and files by their path in the project.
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
  std::string open_rounding;  // why the baseline itself leaves rounding to the optimiser, if it does
};

// The baseline's output, which every candidate must match.
class Reference {
 public:
  // Keeps its copies in `folder`.
  Reference(VerifySettings settings, std::optional<Pattern> metric, fs::path folder);

  // Takes the files away. The first run is the expected one. Throws UsageError if it lacks a named file.
  void add_run(const Outputs& outputs, bool fast_clock);

  // Learns the masks from the runs. Throws Failure if the baseline disagrees with itself.
  Coverage settle();

  std::optional<Difference> compare(const Outputs& outputs) const;

  // Holds `stdout`, `stderr` and `files/` of the expected run.
  fs::path expected_folder() const { return folder_ / "0"; }

 private:
  struct Item {
    fs::path file;
    std::string hash;
  };
  using Items = std::map<std::string, Item>;
  Items select(const Outputs& outputs) const;
  std::optional<Difference> compare(const Items& items) const;
  bool learn_from_fast_clock();

  VerifySettings settings_;
  std::optional<Pattern> metric_;
  fs::path folder_;
  std::vector<Items> runs_;
  std::optional<Items> fast_run_;
  std::map<std::string, Masks> masks_;
};

// A tolerance to suggest where `needed` was just enough: a few runs do not show the widest spread.
double round_tolerance(double needed);

// The message for a baseline whose runs differ, with what to do about it.
std::string describe_disagreement(const Difference& difference);

}  // namespace autobuild
