#pragma once

// Edge lists that were saved as tables, with a row of headings, by a spreadsheet, pandas or R.

#include <array>
#include <optional>

#include "support/text/text.hpp"

namespace autobuild {

struct EdgeColumns {
  char separator = ',';  // a space stands for any blanks
  size_t count = 0;
  // The columns of the source, the target and the weight. If there is no weight, the last entry is `count`.
  std::array<size_t, 3> order{};
  std::string ambiguity;  // If not empty, why the order could not be told.
};

// The cells of a row, without their quotes and the blanks around them.
Words split_row(std::string_view row, char separator);

// Whether this line has a heading for the source and one for the target, so that an edge must follow.
bool names_both_nodes(std::string_view heading);

// Nothing unless `row` holds an edge, and `heading` has a name for each of its columns.
std::optional<EdgeColumns> choose_columns(std::string_view heading, std::string_view row);

// Parses a number as people and programs write it, also with a decimal comma, a plus sign or a Fortran
// exponent.
std::optional<double> value_in(std::string_view cell);

}  // namespace autobuild
