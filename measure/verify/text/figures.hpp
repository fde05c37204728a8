#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace autobuild {

// A number, a date, a time of day, or the name of a month or a weekday. The views point into the line.
struct Figure {
  std::string_view text;
  std::string_view unit;    // a unit of time right after it, if any
  std::string_view before;  // from the previous figure, or the start of the line
  std::string_view after;   // to the next figure, or the end of the line
  double value = 0;
  bool is_date = false;
};

// A line of output, taken apart. Lines that differ only in their figures have the same shape.
struct ParsedLine {
  std::string shape;
  std::vector<Figure> figures;
};

// Digits inside a word, as in "x86" or "9f3a01", are no figure.
ParsedLine parse_line(std::string_view line);

}  // namespace autobuild
