#include "sparse/sampling/matrix_sample.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>

#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

// Maps the nonzeros of the pieces to their rows and columns in the sample's own file.
class Layout {
 public:
  Layout(const MatrixForm& whole, const MatrixSample& sample) : form_(whole), sample_(sample) {
    if (whole.edge_list) return;
    form_.rows = sample.rows();
    follows_rows_ = keeps_square(sample.sampler) && sample.pieces.front().end_column < most_rows;
    if (follows_rows_) {
      form_.columns = form_.rows;
      return;
    }
    form_.symmetry = Symmetry::general;
    if (sample.sampler != Sampler::row_crop) return;
    const auto [left, right] = std::ranges::minmax(sample.nonzeros.front(), {}, &Nonzero::column);
    first_column_ = left.column;
    form_.columns = right.column + 1 - left.column;
  }

  const MatrixForm& form() const { return form_; }

  // Those that the file holds, with its own numbers for rows and columns.
  void visit(const std::function<void(const Nonzero&)>& take) const {
    uint32_t rows_above = 0;
    for (size_t index = 0; index < sample_.pieces.size(); ++index) {
      const Piece& piece = sample_.pieces[index];
      const uint32_t row_shift = form_.edge_list ? form_.first_node : rows_above + 1 - piece.first_row;
      const uint32_t column_shift = form_.edge_list || follows_rows_ ? row_shift : 1 - first_column_;
      for (const Nonzero& entry : sample_.nonzeros[index]) {
        if (form_.symmetry == Symmetry::general || entry.row >= entry.column)
          take({entry.row + row_shift, entry.column + column_shift, entry.real, entry.imaginary});
      }
      rows_above += piece.end_row - piece.first_row;
    }
  }

 private:
  MatrixForm form_;
  const MatrixSample& sample_;
  bool follows_rows_ = false;
  uint32_t first_column_ = 0;
};

bool print_sample(gzFile stream, const Layout& layout) {
  const MatrixForm& form = layout.form();
  fmt::memory_buffer text;
  const auto out = fmt::appender(text);
  bool written = true;
  const auto flush = [&] {
    written = written && (text.size() == 0 || gzfwrite(text.data(), text.size(), 1, stream) == 1);
    text.clear();
  };
  const LineStyle& style = form.style;
  uint64_t entries = 0;
  layout.visit([&](const Nonzero&) { ++entries; });
  text.append(style.headings);
  if (style.declared_nodes > 0)
    fmt::format_to(out, "{}{}{}\n", style.declared_nodes, style.separator, entries);
  if (!form.edge_list) {
    fmt::format_to(out, "%%MatrixMarket matrix coordinate {} {}\n{} {} {}\n", name_of(form.field),
                   name_of(form.symmetry), form.rows, form.columns, entries);
  }
  const size_t cells = std::max(style.cells, 2 + form.values());
  layout.visit([&](const Nonzero& entry) {
    for (size_t cell = 0; cell < cells; ++cell) {
      if (cell == style.order[0] || cell == style.order[1]) {
        const fmt::format_int digits(cell == style.order[0] ? entry.row : entry.column);
        text.append(digits.data(), digits.data() + digits.size());
      } else if (form.field == ValueField::integer) {
        fmt::format_to(out, "{:.0f}", entry.real);
      } else {
        // Cells that were not kept, such as time stamps, become 0.
        fmt::format_to(out, "{}", cell == style.order[2] ? entry.real : entry.imaginary);
      }
      text.push_back(cell + 1 < cells ? style.separator : '\n');
    }
    if (text.size() > 1U << 16U) flush();
  });
  flush();
  return written;
}

}  // namespace

uint64_t MatrixSample::size() const {
  uint64_t count = 0;
  for (const std::vector<Nonzero>& own : nonzeros) count += own.size();
  return count;
}

uint32_t MatrixSample::rows() const {
  uint32_t count = 0;
  for (const Piece& piece : pieces) count += piece.end_row - piece.first_row;
  return count;
}

double SampleScale::factor(double workers) const {
  const auto span = [&](const Work& work) { return std::max(work.nonzeros / workers, work.longest_row); };
  return span(whole) / span(sample);
}

SampleScale scale_of(const MatrixShape& whole, const MatrixSample& sample) {
  double longest = 1;
  for (const std::vector<Nonzero>& own : sample.nonzeros) {
    for (size_t index = 0, first = 0; index < own.size(); ++index) {
      if (own[index].row != own[first].row) first = index;
      longest = std::max(longest, static_cast<double>(index + 1 - first));
    }
  }
  return {{static_cast<double>(whole.nonzeros), static_cast<double>(whole.row_longest)},
          {static_cast<double>(sample.size()), longest}};
}

void write_sample(const fs::path& file, const MatrixForm& form, const MatrixSample& sample) {
  write_atomically(file, [&](int descriptor) {
    gzFile stream = gzdopen(dup(descriptor), lowercase(file.extension().string()) == ".gz" ? "wb" : "wbT");
    const bool printed = stream != nullptr && print_sample(stream, Layout(form, sample));
    return stream != nullptr && gzclose(stream) == Z_OK && printed;
  });
}

}  // namespace autobuild
