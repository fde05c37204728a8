#pragma once

#include "measure/verify/comparison.hpp"

namespace autobuild {

// Collects every place where runs of the baseline differ from each other outside the masks, and suggests the
// settings that would accept those differences.
class Disagreements {
 public:
  explicit Disagreements(VerifySettings settings) : settings_(std::move(settings)) {}

  // `output` is "stdout", "stderr" or a file's path.
  void compare(const std::string& output, const fs::path& expected, const fs::path& other,
               const Masks& masks);
  // For a file that only some runs write.
  void add_irregular_file(const std::string& path);

  bool empty() const { return places_.empty(); }
  // Whether a small tolerance would settle them all.
  bool are_rounding() const { return patterns_.empty() && left_out_.empty(); }

  // The error message. `files` are the output files that are being compared.
  std::string message(const Words& files) const;

 private:
  struct Place {
    std::string first;  // the first line of its kind
    std::set<size_t> lines;
  };
  void add_line(const std::string& output, size_t number, const std::string& expected,
                const std::string& actual, const LineMask* mask);
  void leave_out(const std::string& output, const std::string& why);

  VerifySettings settings_;
  std::map<std::pair<std::string, std::string>, Place> places_;  // by output and kind of line
  double tolerance_ = 0;
  std::set<std::string> patterns_;
  std::set<std::string> left_out_;
};

}  // namespace autobuild
