#pragma once

// Matrix Market files and edge lists, plain or gzipped, one entry at a time.

#include <array>
#include <cstdint>
#include <functional>

#include "support/files/paths.hpp"

namespace autobuild {

inline constexpr uint32_t most_rows = 1U << 28U;

// Counted from 0.
struct Nonzero {
  uint32_t row = 0;
  uint32_t column = 0;
  double real = 0;
  double imaginary = 0;
};

enum class ValueField { pattern, integer, real, complex };
enum class Symmetry { general, symmetric, skew, hermitian };

// As Matrix Market spells them.
std::string_view name_of(ValueField field);
std::string_view name_of(Symmetry symmetry);

// How the file's lines are written, so that a sample can be written in the same way and the program can read
// it.
struct LineStyle {
  std::string headings;         // the lines before an edge list
  uint32_t declared_nodes = 0;  // if a line with the numbers of nodes and edges follows those
  char separator = ' ';
  size_t cells = 0;                      // at least
  std::array<size_t, 3> order{0, 1, 2};  // those of the source, the target and the weight
};

struct MatrixForm {
  bool edge_list = false;
  ValueField field = ValueField::pattern;
  Symmetry symmetry = Symmetry::general;
  uint32_t rows = 0;
  uint32_t columns = 0;
  // This is 1 for an edge list that has no node 0. Its entries are still passed with their own numbers.
  uint32_t first_node = 0;

  LineStyle style;

  size_t values() const { return field == ValueField::pattern ? 0 : field == ValueField::complex ? 2 : 1; }
};

// Calls `take` for each entry in the file's order, including the mirrored entries of a symmetric matrix.
// `form.field` is set before the first entry, and the rest of `form` at the end. Throws UsageError, which
// names the file and the line.
void read_entries(const fs::path& file, MatrixForm& form, const std::function<void(const Nonzero&)>& take);

}  // namespace autobuild
