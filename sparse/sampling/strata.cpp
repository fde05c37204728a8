#include "sparse/sampling/strata.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "sparse/miss_ratio.hpp"
#include "sparse/paged_table.hpp"

namespace autobuild {
namespace {

// Runs are alike if their rows are as long, and touch as many lines of x for each nonzero.
enum Trait : size_t { spread, row_length };

struct RowRun {
  Piece piece;
  double nonzeros = 0;
  std::array<double, 2> traits{};
};

struct Stratum {
  std::span<RowRun> runs;
  double nonzeros = 0;
  std::array<double, 2> means{};
  std::array<double, 2> variances{};
  size_t draws = 1;

  explicit Stratum(std::span<RowRun> members) : runs(members) {
    for (const RowRun& run : runs) nonzeros += run.nonzeros;
    for (const Trait trait : {spread, row_length}) {
      for (const RowRun& run : runs) means[trait] += run.traits[trait] * run.nonzeros / nonzeros;
      for (const RowRun& run : runs)
        variances[trait] += std::pow(run.traits[trait] - means[trait], 2) * run.nonzeros / nonzeros;
    }
  }

  // How much one more draw would lower the estimate's variance. The floor keeps a large, uniform stratum in
  // the sample.
  double need(double floor) const {
    if (draws >= runs.size()) return 0;
    return nonzeros * nonzeros * (variances[spread] + variances[row_length] + floor) /
           static_cast<double>(draws * (draws + 1));
  }
};

std::vector<RowRun> described(const SparseMatrix& matrix, const std::vector<Piece>& pieces) {
  std::vector<RowRun> runs;
  PagedTable<uint32_t> last_run(matrix.columns() / values_in_a_line + 1);
  for (const Piece& piece : pieces) {
    RowRun& run = runs.emplace_back(
        RowRun{piece, static_cast<double>(matrix.start(piece.end_row) - matrix.start(piece.first_row))});
    const auto number = static_cast<uint32_t>(runs.size());
    matrix.visit(piece.first_row, piece.end_row, [&](std::span<const Nonzero> entries) {
      for (const Nonzero& entry : entries) {
        if (std::exchange(last_run[entry.column / values_in_a_line], number) != number) ++run.traits[spread];
      }
    });
    run.traits = {std::sqrt(run.traits[spread] / run.nonzeros),
                  std::log(run.nonzeros / (piece.end_row - piece.first_row)) / 16};
  }
  return runs;
}

std::vector<Stratum> stratify(std::vector<RowRun>& runs, size_t draws) {
  std::vector<Stratum> strata{Stratum(runs)};
  const double floor = (strata[0].variances[spread] + strata[0].variances[row_length]) / 16 + 1e-12;
  const auto neediest = [&] {
    return std::ranges::max_element(strata, {}, [&](const Stratum& each) { return each.need(floor); });
  };
  while (2 * strata.size() < draws) {
    const auto widest = neediest();
    const Trait trait = widest->variances[spread] >= widest->variances[row_length] ? spread : row_length;
    const std::span<RowRun> members = widest->runs;
    const size_t below =
        std::ranges::stable_partition(
            members, [&](const RowRun& run) { return run.traits[trait] < widest->means[trait]; })
            .begin() -
        members.begin();
    if (below == 0 || below == members.size()) break;
    *widest = Stratum(members.first(below));
    strata.emplace_back(members.subspan(below));
  }
  for (size_t made = strata.size(); made < std::min(draws, runs.size()); ++made) ++neediest()->draws;
  return strata;
}

}  // namespace

std::vector<Piece> equal_runs(const SparseMatrix& matrix, size_t count) {
  std::vector<Piece> runs;
  const double size = static_cast<double>(matrix.nonzeros()) / static_cast<double>(count);
  for (uint32_t first = 0; first < matrix.rows();) {
    const auto last = matrix.start(first) + static_cast<uint64_t>(std::max(size, 1.0)) - 1;
    uint32_t end = last < matrix.nonzeros() ? matrix.row_of(last) + 1 : matrix.rows();
    if (matrix.start(end) == matrix.nonzeros()) end = matrix.rows();
    runs.push_back({.first_row = first, .end_row = end, .most = static_cast<uint64_t>(2 * size) + 1});
    first = end;
  }
  return runs;
}

std::vector<Piece> stratified_runs(const SparseMatrix& matrix, const SampleRequest& request,
                                   std::mt19937_64& random) {
  // A run should be long enough to fill the cache a few times.
  const double wanted = request.fraction * static_cast<double>(matrix.nonzeros());
  const double draws = std::clamp(wanted / (static_cast<double>(request.cache_bytes) / 8), 24.0, 96.0);
  const auto runs_for = [&](double count) {
    return described(matrix,
                     equal_runs(matrix, static_cast<size_t>(std::min(count / request.fraction, 1e6))));
  };
  std::vector<RowRun> runs = runs_for(draws);
  // If all runs are alike, a few long ones show more, because a stencil returns to a cache line only after a
  // whole row of its grid.
  const Stratum all(runs);
  if (const double enough =
          std::max(std::round((all.variances[spread] + all.variances[row_length]) / 5e-5), 2.0);
      enough < draws)
    runs = runs_for(enough);
  const size_t count = std::max<size_t>(std::llround(request.fraction * static_cast<double>(runs.size())), 1);
  std::vector<Piece> pieces;
  for (const Stratum& stratum : stratify(runs, count)) {
    std::ranges::stable_sort(stratum.runs, {}, [](const RowRun& run) { return run.traits[spread]; });
    // Each draw has its own slice of the stratum.
    for (size_t draw = 0; draw < stratum.draws; ++draw) {
      const size_t first = draw * stratum.runs.size() / stratum.draws;
      const std::span<RowRun> slice =
          stratum.runs.subspan(first, (draw + 1) * stratum.runs.size() / stratum.draws - first);
      pieces.push_back(slice[random() % slice.size()].piece);
      pieces.back().stands_for = Stratum(slice).nonzeros;
    }
  }
  return pieces;
}

}  // namespace autobuild
