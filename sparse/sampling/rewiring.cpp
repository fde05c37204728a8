#include "sparse/sampling/rewiring.hpp"

#include <algorithm>

namespace autobuild {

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
  std::ranges::shuffle(loose, random);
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
