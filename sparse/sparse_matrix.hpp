#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sparse/reading/entry_reader.hpp"

namespace autobuild {

// Nonzeros in a nameless file in $TMPDIR, each with as many values as the matrix has.
class NonzeroFile {
 public:
  NonzeroFile();
  ~NonzeroFile();
  NonzeroFile(const NonzeroFile&) = delete;
  NonzeroFile& operator=(const NonzeroFile&) = delete;

  void write(uint64_t at, std::span<const Nonzero> nonzeros, const MatrixForm& form) const;
  std::vector<Nonzero> read(uint64_t begin, uint64_t end, const MatrixForm& form) const;

 private:
  int descriptor_;
};

// A matrix on disk, sorted by row and then by column. If an entry is repeated, the first one counts. Memory
// holds only the start of each row, in one slot for each row. If nearly all rows are empty, only the others
// have a slot.
class SparseMatrix {
 public:
  // Sorts about `band` nonzeros at a time. Throws as read_entries does.
  explicit SparseMatrix(const fs::path& file, size_t band = 1U << 19U);

  const MatrixForm& form() const { return form_; }
  uint32_t rows() const { return form_.rows; }
  uint32_t columns() const { return form_.columns; }
  uint64_t nonzeros() const { return starts_.back(); }
  // The nonzeros before this row, which may be one past the last.
  uint64_t start(uint32_t row) const { return starts_[slot_of(row)]; }
  uint64_t length(uint32_t row) const { return start(row + 1) - start(row); }
  size_t slots() const { return starts_.size() - 1; }
  uint32_t row_in(size_t slot) const { return used_rows_.empty() ? slot : used_rows_[slot]; }
  // The row that holds this nonzero.
  uint32_t row_of(uint64_t index) const;

  Nonzero at(uint64_t index) const { return file_.read(index, index + 1, form_).front(); }
  bool has(uint32_t row, uint32_t column) const;
  // Passes the nonzeros of the rows from `first` up to `end` to `take`, some at a time.
  void visit(uint32_t first, uint32_t end, const std::function<void(std::span<const Nonzero>)>& take) const;

 private:
  // The row's slot, or that of the next row that has one.
  size_t slot_of(uint32_t row) const {
    return used_rows_.empty() ? row : std::ranges::lower_bound(used_rows_, row) - used_rows_.begin();
  }
  std::vector<uint32_t> cut_into_bands(size_t band) const;
  void deal(const NonzeroFile& unsorted, const std::vector<uint32_t>& bands, size_t band);
  void sort_bands(const std::vector<uint32_t>& bands);

  MatrixForm form_;
  std::vector<uint32_t> used_rows_;  // empty if every row has a slot
  std::vector<uint64_t> starts_;
  NonzeroFile file_;
};

}  // namespace autobuild
