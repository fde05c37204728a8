#pragma once

#include "measure/verify/text/line_reader.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// Reads another run's output in step with the expected output. If one has more lines, as when progress is
// reported every few seconds, the lines of the shorter output are looked for in the longer one.
class PairedReader {
 public:
  PairedReader(const fs::path& expected, const fs::path& other, const std::vector<Pattern>& ignore);

  // Moves to the partner of the next expected line. False if that has none.
  bool next();
  const std::string& line() const { return reader_.line(); }

  // How many more lines the other output has. It may be negative.
  long surplus() const { return surplus_; }
  // The other output's lines that have no partner.
  const Words& extra_lines() const { return extra_lines_; }

 private:
  LineReader reader_;
  long surplus_ = 0;
  Words extra_lines_;
  // For each expected line, the index of its partner, or -1. It is empty if the lines pair off in order.
  std::vector<long> partners_;
  size_t expected_read_ = 0;
  long other_read_ = 0;
};

}  // namespace autobuild
