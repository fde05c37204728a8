// Each piece of a sample starts with a cache that its true neighbours did not fill. So its first part only
// warms the cache, until it has touched as many lines as the cache holds or is half over. The sample is also
// simulated twice, since a line's first touch in the sample is seldom its first touch in the whole matrix.

#include "sparse/miss_ratio.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "sparse/paged_table.hpp"

namespace autobuild {
namespace {

// An LRU cache. Its lines are a doubly linked ring, with the most recent one after the head.
class LineCache {
 public:
  LineCache(uint32_t columns, uint64_t bytes)
      : head_(columns / values_in_a_line + 1),
        room_(std::max<uint64_t>(bytes / 64, 1)),
        links_(head_ + 1, {absent, absent}) {
    links_[head_] = {head_, head_};
  }

  bool misses(uint32_t line) {
    const bool missing = links_[line].older == absent;
    if (!missing) {
      remove(line);
    } else if (room_ == 0) {
      remove(links_[head_].newer);
    } else {
      --room_;
    }
    links_[line] = {head_, links_[head_].older};
    links_[links_[line].older].newer = line;
    links_[head_].older = line;
    return missing;
  }

 private:
  static constexpr uint32_t absent = UINT32_MAX;
  struct Link {
    uint32_t newer;
    uint32_t older;
  };

  void remove(uint32_t line) {
    const Link link = std::exchange(links_[line], {absent, absent});
    links_[link.newer].older = link.older;
    links_[link.older].newer = link.newer;
  }

  uint32_t head_;
  uint64_t room_;
  PagedTable<Link> links_;
};

}  // namespace

double estimate_miss_ratio(const MatrixSample& sample, uint32_t columns, uint64_t nonzeros,
                           uint64_t cache_bytes) {
  const bool whole = sample.size() == nonzeros;
  LineCache cache(columns, cache_bytes);
  const size_t all_lines = columns / values_in_a_line + 1;
  PagedTable<uint32_t> last_piece(all_lines);
  uint32_t number = 0;
  const auto pass = [&] {
    double missed = 0;
    double all = 0;
    for (size_t index = 0; index < sample.pieces.size(); ++index) {
      const std::vector<Nonzero>& entries = sample.nonzeros[index];
      if (entries.empty()) continue;
      const uint32_t warm_row = entries[whole ? 0 : entries.size() / 2].row;
      uint64_t lines = 0;
      double counted = 0;
      double misses = 0;
      ++number;
      for (const Nonzero& entry : entries) {
        const uint32_t line = entry.column / values_in_a_line;
        const bool missing = cache.misses(line);
        if (entry.row >= warm_row || 64 * lines >= cache_bytes) ++counted, misses += missing ? 1 : 0;
        if (std::exchange(last_piece[line], number) != number) ++lines;
      }
      const double weight = sample.pieces[index].stands_for > 0 ? sample.pieces[index].stands_for
                                                                : static_cast<double>(entries.size());
      missed += weight * misses / counted;
      all += weight;
    }
    return missed / all;
  };
  const double cold = pass();
  if (whole) return cold;
  const double first_touches = static_cast<double>(all_lines) / static_cast<double>(nonzeros);
  return std::max(pass(), std::min(cold, first_touches));
}

// This is spatial sampling, as in Waldspurger and others, "Efficient MRC Construction with SHARDS" (2015).
// The interval covers the chance in which lines were drawn, and in how many of them lie between two uses of
// one.
std::optional<MissRatio> miss_ratio_from_lines(const SparseMatrix& matrix, const SampleRequest& request) {
  constexpr double fewest_lines = 32;
  const auto group = static_cast<uint32_t>(std::min(std::round(1 / request.fraction), 1e9));
  const double lines = static_cast<double>(request.cache_bytes) / 64 / group;
  if (lines < fewest_lines) return std::nullopt;
  // One line is drawn from each group of neighbours.
  const auto is_drawn = [&](uint32_t line) {
    uint64_t hash = (line / group + request.seed) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ (hash >> 29U)) * 0xbf58476d1ce4e5b9U;
    return (hash >> 32U) % group == line % group;
  };
  const double doubt = 2 * std::sqrt(lines * (1 - 1.0 / group));
  const auto cache_of = [&](double size) {
    return LineCache(matrix.columns() / group + values_in_a_line, 64 * std::llround(size));
  };
  std::array caches{cache_of(lines), cache_of(lines + doubt), cache_of(lines - doubt)};
  std::array<double, 3> misses{};
  PagedTable<uint32_t> misses_of_group(matrix.columns() / values_in_a_line / group + 1);
  matrix.visit(0, matrix.rows(), [&](std::span<const Nonzero> entries) {
    for (const Nonzero& entry : entries) {
      const uint32_t line = entry.column / values_in_a_line;
      for (size_t index = 0; index < caches.size() && is_drawn(line); ++index) {
        if (!caches.at(index).misses(line / group)) continue;
        ++misses.at(index);
        if (index == 0) ++misses_of_group[line / group];
      }
    }
  });
  // The differences between neighbouring groups stand for the variance within one.
  double variance = 0;
  double before = 0;
  misses_of_group.visit(
      [&](size_t, uint32_t count) { variance += std::pow(count - std::exchange(before, count), 2) / 2; });
  const double spread = 2 * std::sqrt(variance * (1 - 1.0 / group));
  const auto ratio = [&](double count) {
    return std::clamp(count * group / static_cast<double>(matrix.nonzeros()), 0.0, 1.0);
  };
  return MissRatio{ratio(misses[0]), ratio(misses[0] - std::hypot(misses[0] - misses[1], spread)),
                   ratio(misses[0] + std::hypot(misses[2] - misses[0], spread))};
}

double exact_miss_ratio(const SparseMatrix& matrix, uint64_t cache_bytes) {
  LineCache cache(matrix.columns(), cache_bytes);
  double misses = 0;
  matrix.visit(0, matrix.rows(), [&](std::span<const Nonzero> entries) {
    for (const Nonzero& entry : entries) misses += cache.misses(entry.column / values_in_a_line) ? 1 : 0;
  });
  return misses / static_cast<double>(matrix.nonzeros());
}

}  // namespace autobuild
