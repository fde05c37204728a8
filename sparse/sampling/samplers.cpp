#include <algorithm>
#include <cmath>
#include <numeric>

#include "sparse/sampling/rewiring.hpp"
#include "sparse/sampling/strata.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr uint32_t warp = 32;

class SubmatrixBuilder {
 public:
  SubmatrixBuilder(const SparseMatrix& matrix, const SampleRequest& request)
      : matrix_(matrix),
        request_(request),
        wanted_(
            std::max<uint64_t>(std::llround(request.fraction * static_cast<double>(matrix.nonzeros())), 1)),
        random_(request.seed) {}

  std::vector<Piece> pieces() {
    if (wanted_ == matrix_.nonzeros()) return {{0, matrix_.rows()}};
    switch (request_.sampler) {
      case Sampler::stratified_rows:
        return stratified_runs(matrix_, request_, random_);
      case Sampler::stride_average:
        return stride_averages(64);
      case Sampler::rewired_blocks:
        return stride_averages(16);
      case Sampler::random_tiles:
        return random_tiles();
      case Sampler::row_crop:
        return {typical_band()};
      case Sampler::random_warp:
        return random_groups(warp);
      case Sampler::diagonal_align:
        return diagonal_blocks();
      case Sampler::random_rows:
        break;
    }
    return random_groups(1);
  }

 private:
  uint64_t size_of(const Piece& piece) const {
    return matrix_.start(piece.end_row) - matrix_.start(piece.first_row);
  }

  // Divides the rows into strides, and takes from each the run of rows that keeps the running total of
  // nonzeros nearest to its target. That is the stride's average, plus whatever earlier strides fell short.
  std::vector<Piece> stride_averages(double most_strides) const {
    const double strides =
        std::clamp(std::floor(request_.fraction * matrix_.rows() / (4 * warp)), 1.0, most_strides);
    std::vector<Piece> pieces;
    double due = 0;
    for (int index = 0; index < strides; ++index) {
      const Piece stride{static_cast<uint32_t>(matrix_.rows() * (index / strides)),
                         static_cast<uint32_t>(matrix_.rows() * ((index + 1) / strides))};
      const auto length =
          std::max(static_cast<uint32_t>(request_.fraction * (stride.end_row - stride.first_row)), 1U);
      due += request_.fraction * static_cast<double>(size_of(stride));
      std::vector<Piece> runs;
      for (uint32_t row = stride.first_row; row + length <= stride.end_row; row += std::max(length / 4, 1U))
        runs.push_back({row, row + length});
      pieces.push_back(std::ranges::min(
          runs, {}, [&](const Piece& run) { return std::abs(static_cast<double>(size_of(run)) - due); }));
      due -= static_cast<double>(size_of(pieces.back()));
    }
    return pieces;
  }

  // The tiles are half the matrix wide, since narrower ones would make all rows look short.
  std::vector<Piece> random_tiles() {
    const uint32_t middle = matrix_.columns() / 2;
    std::vector<std::pair<double, Piece>> tiles;
    for (const Piece& band :
         equal_runs(matrix_, static_cast<size_t>(std::min(32 / request_.fraction, 1e6)))) {
      uint64_t left = 0;
      matrix_.visit(band.first_row, band.end_row, [&](std::span<const Nonzero> entries) {
        left += std::ranges::count_if(entries, [&](const Nonzero& entry) { return entry.column < middle; });
      });
      for (Piece tile : {Piece{band.first_row, band.end_row, 0, middle, left},
                         Piece{band.first_row, band.end_row, middle, most_rows, size_of(band) - left}}) {
        if (tile.most == 0) continue;
        // With these exponential keys, each tile has the smallest key with a chance in proportion to its
        // nonzeros.
        const double key =
            -std::log(static_cast<double>((random_() >> 11U) + 1) * 0x1p-53) / static_cast<double>(tile.most);
        tile.most = std::min(tile.most, band.most);
        tiles.emplace_back(key, tile);
      }
    }
    std::ranges::sort(tiles, {}, &std::pair<double, Piece>::first);
    std::vector<Piece> pieces;
    uint64_t taken = 0;
    for (const auto& [key, tile] : tiles) {
      if (taken > 0 && taken + tile.most / 2 >= wanted_) break;
      pieces.push_back(tile);
      taken += tile.most;
    }
    return pieces;
  }

  // Among the bands with enough nonzeros, the one whose mean row length is closest to the whole matrix's.
  Piece typical_band() const {
    constexpr uint64_t places = 64;
    std::vector<Piece> bands;
    for (uint64_t place = 0; place <= places; ++place) {
      const uint64_t first = (matrix_.nonzeros() - wanted_) * place / places;
      bands.push_back({.first_row = matrix_.row_of(first),
                       .end_row = matrix_.row_of(first + wanted_ - 1) + 1,
                       .most = wanted_ + wanted_ / 8});
    }
    return std::ranges::min(bands, {}, [&](const Piece& band) {
      return std::abs(std::log((band.end_row - band.first_row) / (request_.fraction * matrix_.rows())));
    });
  }

  std::vector<Piece> random_groups(uint32_t rows) {
    std::vector<uint32_t> groups((matrix_.rows() + rows - 1) / rows);
    std::iota(groups.begin(), groups.end(), 0);
    std::vector<Piece> pieces;
    for (uint64_t taken = 0; taken < wanted_;) {
      const size_t done = pieces.size();
      std::swap(groups[done], groups[done + random_() % (groups.size() - done)]);
      pieces.push_back({.first_row = groups[done] * rows,
                        .end_row = std::min((groups[done] + 1) * rows, matrix_.rows()),
                        .most = wanted_ - taken + wanted_ / 8});
      taken += size_of(pieces.back());
    }
    return pieces;
  }

  uint64_t inside(const Piece& block) const {
    uint64_t count = 0;
    matrix_.visit(block.first_row, block.end_row, [&](std::span<const Nonzero> entries) {
      count += std::ranges::count_if(entries, [&](const Nonzero& entry) {
        return entry.column >= block.first_column && entry.column < block.end_column;
      });
    });
    return count;
  }

  // Takes square blocks along the diagonal, which grow until they hold enough nonzeros. A diagonal that lies
  // further out than a block is wide would be lost, so the number of blocks is halved until they keep nearly
  // all of their rows' nonzeros.
  std::vector<Piece> diagonal_blocks() const {
    const uint32_t side = std::min(matrix_.rows(), matrix_.columns());
    for (uint32_t count = std::clamp(side / 1024, 1U, 8U);; count /= 2) {
      std::vector<Piece> blocks;
      double kept = 0;
      double all = 0;
      for (double share = request_.fraction, last = 0;
           last < 1 && kept < 0.97 * static_cast<double>(wanted_);) {
        const auto width = std::max(static_cast<uint32_t>(share * side / count), 1U);
        blocks.clear();
        kept = all = 0;
        for (uint32_t block = 0; block < count; ++block) {
          const uint32_t first = block * (side / count) + (side / count - width) / 2;
          blocks.push_back({first, first + width, first, first + width});
          kept += static_cast<double>(inside(blocks.back()));
          all += static_cast<double>(size_of(blocks.back()));
        }
        last = share;
        share = std::min(
            1.0,
            share * std::clamp(std::sqrt(static_cast<double>(wanted_) / std::max(kept, 1.0)), 1.02, 1.5));
      }
      if (count == 1 || kept >= 0.97 * all) return blocks;
    }
  }

  const SparseMatrix& matrix_;
  const SampleRequest& request_;
  uint64_t wanted_;
  std::mt19937_64 random_;
};

MatrixSample gathered(const SparseMatrix& matrix, Sampler sampler, std::vector<Piece> pieces) {
  std::ranges::sort(pieces, {},
                    [](const Piece& piece) { return std::pair(piece.first_row, piece.first_column); });
  MatrixSample sample{.sampler = sampler};
  for (const Piece& piece : pieces) {
    std::vector<Nonzero>& own = sample.nonzeros.emplace_back();
    own.reserve(std::min(piece.most, matrix.start(piece.end_row) - matrix.start(piece.first_row)) /
                (piece.end_column < most_rows ? 2 : 1));
    matrix.visit(piece.first_row, piece.end_row, [&](std::span<const Nonzero> entries) {
      for (const Nonzero& entry : entries) {
        if (entry.column >= piece.first_column && entry.column < piece.end_column && own.size() < piece.most)
          own.push_back(entry);
      }
    });
  }
  sample.pieces = std::move(pieces);
  return sample;
}

}  // namespace

MatrixSample take_sample(const SparseMatrix& matrix, const SampleRequest& request) {
  MatrixSample sample = gathered(matrix, request.sampler, SubmatrixBuilder(matrix, request).pieces());
  if (request.sampler == Sampler::rewired_blocks) {
    if (matrix.rows() != matrix.columns())
      throw UsageError("rewired-blocks is for graphs, and this matrix is not square");
    std::mt19937_64 random(request.seed);
    sample = rewired(sample, random);
  }
  if (sample.size() > 0) return sample;
  // Where nearly all rows are empty, it would take very many random ones to meet a nonzero.
  SampleRequest plain = request;
  plain.sampler = matrix.slots() < matrix.rows() ? Sampler::stratified_rows : Sampler::random_rows;
  return take_sample(matrix, plain);
}

}  // namespace autobuild
