#include "sparse/shape.hpp"

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <random>

#include "sparse/paged_table.hpp"

namespace autobuild {
namespace {

// This many nodes give the clustering coefficient a standard error of at most 0.008.
constexpr int nodes_asked = 4000;

double clustering_of(const SparseMatrix& matrix) {
  if (matrix.rows() != matrix.columns()) return 0;
  std::mt19937_64 random(1);
  double pairs = 0;
  double closed = 0;
  for (int tries = 0; tries < 20 * nodes_asked && pairs < nodes_asked; ++tries) {
    const auto node = static_cast<uint32_t>(random() % matrix.rows());
    if (matrix.length(node) < 2) continue;
    const auto neighbour = [&] {
      return matrix.at(matrix.start(node) + random() % matrix.length(node)).column;
    };
    // The draw is repeated until the two neighbours differ from each other and from the node. Otherwise nodes
    // with few neighbours would count less.
    for (int draws = 0; draws < 16; ++draws) {
      const uint32_t a = neighbour();
      const uint32_t b = neighbour();
      if (a == b || a == node || b == node) continue;
      ++pairs;
      closed += matrix.has(a, b) || matrix.has(b, a) ? 1 : 0;
      break;
    }
  }
  return pairs > 0 ? closed / pairs : 0;
}

void add_row_lengths(const SparseMatrix& matrix, MatrixShape& shape) {
  std::map<uint64_t, uint32_t> rows_by_length;
  for (size_t slot = 0; slot < matrix.slots(); ++slot) ++rows_by_length[matrix.length(matrix.row_in(slot))];
  if (matrix.slots() < matrix.rows()) rows_by_length[0] += matrix.rows() - matrix.slots();
  shape.row_mean = static_cast<double>(shape.nonzeros) / shape.rows;
  shape.row_longest = rows_by_length.rbegin()->first;
  shape.empty_rows = rows_by_length.contains(0) ? rows_by_length.at(0) : 0;
  double squares = 0;
  uint64_t shorter = 0;
  for (const auto& [length, count] : rows_by_length) {
    squares += count * std::pow(static_cast<double>(length) - shape.row_mean, 2);
    if (2 * shorter < shape.rows) shape.row_median = length;
    shorter += count;
  }
  shape.row_variation = std::sqrt(squares / shape.rows) / shape.row_mean;
}

void add_diagonals(const SparseMatrix& matrix, MatrixShape& shape) {
  PagedTable<uint32_t> diagonals(shape.rows + shape.columns);
  matrix.visit(0, shape.rows, [&](std::span<const Nonzero> entries) {
    for (const Nonzero& entry : entries) ++diagonals[entry.column + shape.rows - entry.row];
  });
  diagonals.visit([&](size_t index, uint32_t count) {
    const double share = count / static_cast<double>(shape.nonzeros);
    if (10.0 * count >= std::min(shape.rows, shape.columns)) shape.diagonal_share += share;
    if (1000 * std::abs(static_cast<double>(index) - shape.rows) <= shape.rows) shape.near_share += share;
  });
}

}  // namespace

// Moderately varying row lengths are typical of a mesh if the clustering is high, and otherwise of a
// long-tailed graph.
bool MatrixShape::is_skewed() const {
  if (row_variation > 1) return true;
  return row_variation > 0.5 && clustering < 0.2 && static_cast<double>(row_longest) > 5 * row_mean;
}

MatrixShape shape_of(const SparseMatrix& matrix) {
  MatrixShape shape{.rows = matrix.rows(), .columns = matrix.columns(), .nonzeros = matrix.nonzeros()};
  add_row_lengths(matrix, shape);
  add_diagonals(matrix, shape);
  shape.clustering = clustering_of(matrix);
  return shape;
}

void to_json(Json& json, const MatrixShape& shape) {
  const auto rounded = [](double value) { return std::round(1e4 * value) / 1e4; };
  json = {{"kind", shape.is_skewed() ? "skewed" : "uniform"},
          {"rows", shape.rows},
          {"columns", shape.columns},
          {"nonzeros", shape.nonzeros},
          {"row_mean", rounded(shape.row_mean)},
          {"row_median", shape.row_median},
          {"row_longest", shape.row_longest},
          {"row_variation", rounded(shape.row_variation)},
          {"empty_rows", shape.empty_rows},
          {"clustering", rounded(shape.clustering)},
          {"diagonal_share", rounded(shape.diagonal_share)},
          {"near_share", rounded(shape.near_share)}};
}

}  // namespace autobuild
