#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "support/files/paths.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {

// Streams a file's lines in bounded memory. A very long line comes in pieces, cut after a fixed number of
// words, so that two outputs stay in step when their numbers differ in length.
class LineReader {
 public:
  explicit LineReader(const fs::path& file, std::vector<Pattern> ignore = {});

  // Moves to the next line that no pattern matches. False at the end.
  bool next();
  // With its line end, if it has one.
  const std::string& line() const { return line_; }
  size_t number() const { return number_; }

 private:
  bool read_piece();
  std::ifstream stream_;
  std::vector<Pattern> ignore_;
  std::string buffer_;
  size_t at_ = 0;
  std::string line_ = "\n";
  size_t number_ = 0;
};

// Whether there is a zero byte near the start of the file.
bool is_binary(const fs::path& file);

}  // namespace autobuild
