// Each piece of a sample starts with a cache that its true neighbours did not fill. So its first part only
// warms the cache, until it has touched as many lines as the cache holds or is half over. The sample is also
// simulated twice, since a line's first touch in the sample is seldom its first touch in the whole matrix.

#include "sparse/miss_ratio.hpp"

#include <algorithm>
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

double exact_miss_ratio(const SparseMatrix& matrix, uint64_t cache_bytes) {
  LineCache cache(matrix.columns(), cache_bytes);
  double misses = 0;
  matrix.visit(0, matrix.rows(), [&](std::span<const Nonzero> entries) {
    for (const Nonzero& entry : entries) misses += cache.misses(entry.column / values_in_a_line) ? 1 : 0;
  });
  return misses / static_cast<double>(matrix.nonzeros());
}

}  // namespace autobuild
