// A bucket sort through two files. The entries are first stored as they come, which shows how long each row
// is. They are then dealt out to bands of rows that fit in memory, and each band is sorted alone.

#include "sparse/sparse_matrix.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <numeric>

#include "support/error.hpp"
#include "support/process/interrupt.hpp"

namespace autobuild {
namespace {

constexpr size_t nonzeros_at_once = 1U << 16U;

size_t stored_bytes(const MatrixForm& form) { return 2 * sizeof(uint32_t) + form.values() * sizeof(double); }

[[noreturn]] void no_room_for_sorting() {
  throw Failure(fmt::format("cannot sort the matrix in {}: {}; set TMPDIR to a folder with room",
                            fs::temp_directory_path().string(),
                            errno != 0 ? std::strerror(errno) : "it is full"));
}

}  // namespace

NonzeroFile::NonzeroFile() {
  std::string name = fs::temp_directory_path() / "autobuild-matrix-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) no_room_for_sorting();
  unlink(name.c_str());
}

NonzeroFile::~NonzeroFile() { close(descriptor_); }

void NonzeroFile::write(uint64_t at, std::span<const Nonzero> nonzeros, const MatrixForm& form) const {
  const size_t width = stored_bytes(form);
  std::string bytes;
  for (size_t done = 0; done < nonzeros.size(); done += nonzeros_at_once) {
    bytes.resize(std::min(nonzeros_at_once, nonzeros.size() - done) * width);
    for (size_t index = 0; index * width < bytes.size(); ++index)
      std::memcpy(&bytes[index * width], &nonzeros[done + index], width);
    errno = 0;
    if (pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>((at + done) * width)) !=
        std::ssize(bytes))
      no_room_for_sorting();
  }
}

std::vector<Nonzero> NonzeroFile::read(uint64_t begin, uint64_t end, const MatrixForm& form) const {
  throw_if_interrupted();
  const size_t width = stored_bytes(form);
  std::vector<Nonzero> nonzeros(end - begin);
  std::string bytes;
  for (size_t done = 0; done < nonzeros.size(); done += nonzeros_at_once) {
    bytes.resize(std::min(nonzeros_at_once, nonzeros.size() - done) * width);
    if (pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>((begin + done) * width)) !=
        std::ssize(bytes))
      no_room_for_sorting();
    for (size_t index = 0; index * width < bytes.size(); ++index)
      std::memcpy(static_cast<void*>(&nonzeros[done + index]), &bytes[index * width], width);
  }
  return nonzeros;
}

SparseMatrix::SparseMatrix(const fs::path& file, size_t band) {
  const NonzeroFile unsorted;
  std::vector<Nonzero> waiting;
  uint64_t stored = 0;
  const auto flush = [&] {
    unsorted.write(stored, waiting, form_);
    stored += waiting.size();
    waiting.clear();
  };
  read_entries(file, form_, [&](const Nonzero& entry) {
    waiting.push_back(entry);
    if (waiting.size() == nonzeros_at_once) flush();
  });
  flush();
  const auto each_row = [&](const auto& take) {
    for (uint64_t at = 0; at < stored; at += nonzeros_at_once) {
      for (const Nonzero& entry : unsorted.read(at, std::min(stored, at + nonzeros_at_once), form_))
        take(entry.row - form_.first_node);
    }
  };
  if (rows() > 4 * stored) {
    each_row([&](uint32_t row) { used_rows_.push_back(row); });
    std::ranges::sort(used_rows_);
    used_rows_.erase(std::ranges::unique(used_rows_).begin(), used_rows_.end());
  }
  starts_.resize((used_rows_.empty() ? rows() : used_rows_.size()) + 1);
  each_row([&](uint32_t row) { ++starts_[slot_of(row) + 1]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  const std::vector<uint32_t> bands = cut_into_bands(band);
  deal(unsorted, bands, band);
  sort_bands(bands);
}

// Returns the first row of each band, followed by the number of rows.
std::vector<uint32_t> SparseMatrix::cut_into_bands(size_t band) const {
  std::vector<uint32_t> bands{0};
  for (size_t slot = 1; slot < slots(); ++slot) {
    const uint32_t row = row_in(slot);
    if (start(row + 1) - start(bands.back()) > band && length(row) > 0) bands.push_back(row);
  }
  bands.push_back(rows());
  return bands;
}

void SparseMatrix::deal(const NonzeroFile& unsorted, const std::vector<uint32_t>& bands, size_t band) {
  const size_t hand = std::max<size_t>(band / bands.size(), 64);
  std::vector<std::vector<Nonzero>> hands(bands.size() - 1);
  std::vector<uint64_t> dealt(hands.size());
  const auto flush = [&](size_t index) {
    file_.write(start(bands[index]) + dealt[index], hands[index], form_);
    dealt[index] += hands[index].size();
    hands[index].clear();
  };
  size_t index = 0;
  for (uint64_t at = 0; at < nonzeros(); at += nonzeros_at_once) {
    for (Nonzero entry : unsorted.read(at, std::min(nonzeros(), at + nonzeros_at_once), form_)) {
      entry.row -= form_.first_node;
      entry.column -= form_.first_node;
      if (entry.row < bands[index] || entry.row >= bands[index + 1])
        index = std::ranges::upper_bound(bands, entry.row) - bands.begin() - 1;
      hands[index].push_back(entry);
      if (hands[index].size() == hand) flush(index);
    }
  }
  for (index = 0; index < hands.size(); ++index) flush(index);
}

void SparseMatrix::sort_bands(const std::vector<uint32_t>& bands) {
  const auto place = [](const Nonzero& entry) { return (uint64_t{entry.row} << 32U) | entry.column; };
  uint64_t kept = 0;
  for (size_t band = 0; band + 1 < bands.size(); ++band) {
    std::vector<Nonzero> entries = file_.read(start(bands[band]), start(bands[band + 1]), form_);
    if (!std::ranges::is_sorted(entries, {}, place)) std::ranges::stable_sort(entries, {}, place);
    entries.erase(std::ranges::unique(entries, {}, place).begin(), entries.end());
    file_.write(kept, entries, form_);
    auto entry = entries.begin();
    for (size_t slot = slot_of(bands[band]), end = slot_of(bands[band + 1]); slot < end; ++slot) {
      starts_[slot] = kept;
      for (; entry != entries.end() && entry->row == row_in(slot); ++entry) ++kept;
    }
  }
  starts_.back() = kept;
}

uint32_t SparseMatrix::row_of(uint64_t index) const {
  return row_in(std::ranges::upper_bound(starts_, index) - starts_.begin() - 1);
}

bool SparseMatrix::has(uint32_t row, uint32_t column) const {
  uint64_t low = start(row);
  for (uint64_t high = start(row + 1); low < high;) {
    const uint64_t middle = std::midpoint(low, high);
    const uint32_t found = at(middle).column;
    if (found == column) return true;
    found < column ? low = middle + 1 : high = middle;
  }
  return false;
}

void SparseMatrix::visit(uint32_t first, uint32_t end,
                         const std::function<void(std::span<const Nonzero>)>& take) const {
  for (uint64_t at = start(first); at < start(end); at += nonzeros_at_once)
    take(file_.read(at, std::min(start(end), at + nonzeros_at_once), form_));
}

}  // namespace autobuild
