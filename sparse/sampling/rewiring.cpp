#include "sparse/sampling/rewiring.hpp"

#include <algorithm>

namespace autobuild {
namespace {

// Moves each edge by a random part of a short reach. A full shuffle would make any graph a small world, in
// which a traversal of a road network takes a few wide steps and not thousands of narrow ones. Where degrees
// are high the reach is longer, or many pairs of nodes would be joined twice. The edges are sorted by row.
void shuffle_locally(std::vector<Nonzero>& edges, std::mt19937_64& random) {
  constexpr double least_share = 1.0 / 32;
  constexpr double squares_of_the_degree = 50;
  const auto count = static_cast<double>(edges.size());
  double degree = 0;  // The mean over the edges, so that hubs count for more.
  for (auto first = edges.begin(); first != edges.end();) {
    const auto end = std::ranges::upper_bound(first, edges.end(), first->row, {}, &Nonzero::row);
    degree += static_cast<double>((end - first) * (end - first)) / count;
    first = end;
  }
  std::uniform_real_distribution<double> shift(
      0, std::max(least_share * count, squares_of_the_degree * degree * degree));
  std::vector<std::pair<double, Nonzero>> placed;
  placed.reserve(edges.size());
  for (const Nonzero& edge : edges)
    placed.emplace_back(static_cast<double>(placed.size()) + shift(random), edge);
  std::ranges::sort(placed, {}, &std::pair<double, Nonzero>::first);
  std::ranges::transform(placed, edges.begin(), &std::pair<double, Nonzero>::second);
}

}  // namespace

MatrixSample rewired(const MatrixSample& rows, std::mt19937_64& random) {
  const std::vector<Piece>& pieces = rows.pieces;
  std::vector<uint32_t> starts{0};
  for (const Piece& piece : pieces) starts.push_back(starts.back() + piece.end_row - piece.first_row);
  std::vector<Nonzero> edges;
  std::vector<Nonzero> loose;
  for (size_t index = 0; index < pieces.size(); ++index) {
    for (Nonzero entry : rows.nonzeros[index]) {
      const auto target = std::ranges::upper_bound(pieces, entry.column, {}, &Piece::end_row);
      const bool stays = target != pieces.end() && target->first_row <= entry.column;
      entry.row += starts[index] - pieces[index].first_row;
      if (stays) entry.column += starts[target - pieces.begin()] - target->first_row;
      (stays ? edges : loose).push_back(entry);
    }
  }
  const auto place = [](const Nonzero& entry) { return std::pair(entry.row, entry.column); };
  const bool is_symmetric = std::ranges::all_of(edges, [&](const Nonzero& entry) {
    return std::ranges::binary_search(edges, std::pair(entry.column, entry.row), {}, place);
  });
  shuffle_locally(loose, random);
  for (size_t at = 0; at + 1 < loose.size(); at += is_symmetric ? 2 : 1) {
    Nonzero edge = loose[at];
    edge.column = loose[at + 1].row;
    if (edge.row == edge.column) continue;
    edges.push_back(edge);
    std::swap(edge.row, edge.column);
    if (is_symmetric) edges.push_back(edge);
  }
  std::ranges::stable_sort(edges, {}, place);
  edges.erase(std::ranges::unique(edges, {}, place).begin(), edges.end());
  return {.sampler = Sampler::rewired_blocks,
          .pieces = {{0, starts.back(), 0, starts.back()}},
          .nonzeros = {edges}};
}

}  // namespace autobuild
