#include "sparse/reading/entry_reader.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstring>
#include <optional>

#include "sparse/reading/edge_columns.hpp"
#include "sparse/reading/matrix_lines.hpp"

namespace autobuild {
namespace {

constexpr std::array<std::string_view, 4> field_names{"pattern", "integer", "real", "complex"};
constexpr std::array<std::string_view, 4> symmetry_names{"general", "symmetric", "skew-symmetric",
                                                         "hermitian"};

// The first few cells of a line, before any comment.
struct Cells {
  // A comma is a decimal comma if the first two cells are divided by something else.
  explicit Cells(std::string_view line) {
    bool commas_divide = true;
    const auto divides = [&](char c) {
      return c == ' ' || c == '\t' || c == ';' || c == '"' || (c == ',' && commas_divide);
    };
    for (size_t at = 0; at < line.size() && count < cells.size();) {
      const size_t gap = at;
      while (at < line.size() && divides(line[at])) ++at;
      if (at == line.size() || line[at] == '%' || line[at] == '#') break;
      if (count == 1) commas_divide = line.substr(gap, at - gap).find(',') != std::string_view::npos;
      const size_t start = at;
      while (at < line.size() && !divides(line[at])) ++at;
      cells[count++] = line.substr(start, at - start);
    }
  }
  std::array<std::string_view, 8> cells;
  size_t count = 0;
};

class EntryReader {
 public:
  EntryReader(const fs::path& file, MatrixForm& form, const std::function<void(const Nonzero&)>& take)
      : lines_(file),
        form_(form),
        take_(take),
        named_mtx_(contains(lowercase(file.filename().string()), ".mtx")) {}

  void read() {
    while (lines_.next()) {
      const Cells cells(lines_.line());
      if (cells.count > 0) return read_edges();
      const Words words = split(lowercase(lines_.line()), " \t%,;\"");
      if (!words.empty() && words[0].starts_with("matrixmarket")) return read_banner(words), read_matrix();
      keep_heading();
    }
    lines_.fail("the file holds no matrix and no edge");
  }

 private:
  void keep_heading() {
    if (lines_.number() <= 64) headings_.append(lines_.line()) += '\n';
  }

  void read_banner(Words words) {
    if (words[0] != "matrixmarket") lines_.fail("the banner's words must have plain spaces between them");
    words.resize(5);
    if (words[2] == "array")
      lines_.fail("an \"array\" is a dense matrix; only \"coordinate\" files can be sampled");
    const auto one_of = [&](const std::string& word, const auto& names) {
      if (!is_among(word, names))
        lines_.fail(
            fmt::format("the banner has \"{}\" in place of {}", printable(word, 40), join(names, " or ")));
      return std::ranges::find(names, word) - names.begin();
    };
    one_of(words[1], Words{"matrix"});
    one_of(words[2], Words{"coordinate"});
    form_.field = static_cast<ValueField>(one_of(words[3] == "double" ? "real" : words[3], field_names));
    form_.symmetry = static_cast<Symmetry>(one_of(words[4].empty() ? "general" : words[4], symmetry_names));
  }

  uint64_t whole(std::string_view cell, const char* what, uint64_t least, uint64_t most,
                 const char* bound) const {
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), number);
    if (end == cell.end() && error == std::errc() && number >= least && number <= most) return number;
    // NumPy writes whole numbers as 1.000000000000000000e+00.
    const std::optional<double> value = value_in(cell);
    if (!value || *value != std::floor(*value))
      lines_.fail(fmt::format("the {} \"{}\" is no whole number", what, printable(cell, 40)));
    if (*value < static_cast<double>(least) || *value > static_cast<double>(most))
      lines_.fail(fmt::format("the {} {} is out of range: {} {} to {}", what, printable(cell, 40), bound,
                              least, most));
    return static_cast<uint64_t>(*value);
  }

  void read_values(const Cells& cells, Nonzero& entry) const {
    for (size_t part = 0; part < form_.values(); ++part) {
      const std::optional<double> value = value_in(cells.cells[2 + part]);
      if (!value)
        lines_.fail(fmt::format("the value \"{}\" is no number", printable(cells.cells[2 + part], 40)));
      (part == 0 ? entry.real : entry.imaginary) = *value;
    }
  }

  void require_cells(const Cells& cells, size_t least, size_t most) const {
    if (cells.count >= least && cells.count <= most) return;
    lines_.fail(fmt::format("\"{}\" should be {} numbers{}", printable(trim(lines_.line()), 60), least,
                            cells.count < least ? "; is the file truncated?" : ""));
  }

  uint64_t read_size() {
    while (lines_.next()) {
      const Cells cells(lines_.line());
      if (cells.count == 0) continue;
      if (cells.count != 3) lines_.fail("the size line should have the numbers of rows, columns and entries");
      form_.rows = whole(cells.cells[0], "number of rows", 1, most_rows, "the limit is");
      form_.columns = whole(cells.cells[1], "number of columns", 1, most_rows, "the limit is");
      if (form_.symmetry != Symmetry::general && form_.rows != form_.columns)
        lines_.fail(fmt::format("a {} matrix must be square", name_of(form_.symmetry)));
      if (cells.cells[2] == "0") lines_.fail("the matrix has no entry, so there is nothing to sample");
      return whole(cells.cells[2], "number of entries", 1, 1ULL << 50U, "the limit is");
    }
    lines_.fail("the file is truncated before its size line");
  }

  void read_matrix() {
    const uint64_t promised = read_size();
    const uint64_t size_line = lines_.number();
    uint64_t seen = 0;
    while (lines_.next()) {
      const Cells cells(lines_.line());
      if (cells.count == 0) continue;
      if (++seen > promised)
        lines_.fail(fmt::format("there are more entries than the {} that the size line, line {}, promises",
                                promised, size_line));
      // Some files that say "pattern" have weights all the same.
      require_cells(cells, 2 + form_.values(), std::max<size_t>(3, 2 + form_.values()));
      Nonzero entry{
          static_cast<uint32_t>(whole(cells.cells[0], "row", 1, form_.rows, "the size line allows") - 1),
          static_cast<uint32_t>(whole(cells.cells[1], "column", 1, form_.columns, "the size line allows") -
                                1)};
      read_values(cells, entry);
      take_(entry);
      if (form_.symmetry == Symmetry::general || entry.row == entry.column) continue;
      take_({entry.column, entry.row, form_.symmetry == Symmetry::skew ? -entry.real : entry.real,
             form_.symmetry == Symmetry::symmetric ? entry.imaginary : -entry.imaginary});
    }
    if (seen < promised) {
      lines_.fail(fmt::format(
          "the file ends after {} of the {} entries that the size line, line {}, promises; is it truncated?",
          seen, promised, size_line));
    }
  }

  // Reads up to the first edge. Returns the order of its columns, if the line before it has headings.
  std::optional<EdgeColumns> skip_headings() {
    constexpr int most_headings = 8;
    std::string heading;
    for (int headings = 0; headings < most_headings;) {
      const Cells cells(lines_.line());
      if (cells.count > 0) {
        if (auto columns = choose_columns(heading, lines_.line())) {
          if (!columns->ambiguity.empty()) lines_.fail(columns->ambiguity);
          return columns;
        }
        // Where the source comes first, a row with more or fewer cells than headings is still an edge.
        const bool has_plain_order = Cells(heading).count <= 3 && value_in(cells.cells[0]) &&
                                     matches_any(lowercase(Cells(heading).cells[0]), "source* src* from*");
        if (names_both_nodes(heading) && !has_plain_order) {
          lines_.fail(fmt::format(
              "\"{}\" should have a cell under each of the headings \"{}\", and a number for each node",
              printable(lines_.line(), 60), printable(heading, 60)));
        }
        // pandas heads its index with nothing, and columns that have no names with 0 and 1.
        const bool heads_an_index = heading.empty() && trim(lines_.line()).starts_with(",0,1");
        if (!heads_an_index && (value_in(cells.cells[0]) || value_in(cells.cells[1]))) break;
        heading = lines_.line();
        ++headings;
      }
      keep_heading();
      if (!lines_.next()) lines_.fail("the file holds no matrix, and no edge between numbered nodes");
    }
    return std::nullopt;
  }

  // The cells of the source, the target and any weight in this row of a table. They point into `row`.
  Cells edge_in_table(const EdgeColumns& columns, Words& row) const {
    row = split_row(lines_.line(), columns.separator);
    if (!row.empty() && matches_any(lowercase(row[0]), "total totals sum"))
      lines_.fail("this looks like a row of totals, and not an edge; remove it");
    Cells cells("");
    for (const size_t column : columns.order) {
      if (column == columns.count || column >= row.size()) break;
      cells.cells[cells.count++] =
          trim(std::string_view(row[column]).substr(0, row[column].find_first_of("#%")));
    }
    // A label may begin as a comment does.
    const bool is_edge = cells.count >= 2 && value_in(cells.cells[0]) && value_in(cells.cells[1]);
    if (!is_edge && Cells(lines_.line()).count == 0) return Cells("");
    require_cells(cells, 2, SIZE_MAX);
    return cells;
  }

  void read_edges() {
    if (named_mtx_)
      lines_.fail("the banner \"%%MatrixMarket matrix coordinate ...\" should come before this");
    form_ = {.edge_list = true, .first_node = 1};
    const std::optional<EdgeColumns> table = skip_headings();
    form_.style = {.headings = headings_};
    if (table) form_.style = {headings_, 0, table->separator, table->count, table->order};
    const auto add = [&](const Nonzero& edge) {
      form_.rows = std::max({form_.rows, edge.row + 1, edge.column + 1});
      form_.first_node = std::min({form_.first_node, edge.row, edge.column});
      take_(edge);
    };
    std::optional<Nonzero> opening;
    uint64_t edges = 0;
    Words row;
    for (bool more = true; more; more = lines_.next()) {
      const Cells cells = table ? edge_in_table(*table, row) : Cells(lines_.line());
      if (cells.count == 0) continue;
      if (edges == 0 && cells.count == 1)
        lines_.fail(
            fmt::format("\"{}\" starts neither a Matrix Market file nor a list with one edge on each line",
                        printable(lines_.line(), 40)));
      require_cells(cells, 2, SIZE_MAX);
      if (edges < 2 && !table) {
        const std::string_view gap(cells.cells[0].end(), cells.cells[1].begin());
        form_.style.separator = gap[std::min(gap.find_first_of(",;\t"), gap.size() - 1)];
        form_.style.cells = cells.count;
      }
      if (edges == 0 && cells.count > 2 && value_in(cells.cells[2])) form_.field = ValueField::real;
      require_cells(cells, 2 + form_.values(), SIZE_MAX);
      const auto node = [&](size_t cell) {
        return static_cast<uint32_t>(whole(cells.cells[cell], "node", 0, most_rows - 1, "the limit is"));
      };
      Nonzero entry{node(0), node(1)};
      read_values(cells, entry);
      const size_t width = table ? table->count : cells.count;
      edges++ == 0 && width == 2 ? void(opening = entry) : add(entry);
    }
    // Some edge lists begin with a line that has the numbers of nodes and edges.
    const bool counts = opening && opening->column == edges - 1 && opening->column > form_.rows &&
                        opening->row + 1 >= form_.rows;
    if (counts) form_.style.declared_nodes = opening->row;
    if (opening && !counts) add(*opening);
    if (form_.rows == 0) lines_.fail("the file holds no matrix and no edge");
    form_.columns = form_.rows -= form_.first_node;
  }

  MatrixLines lines_;
  MatrixForm& form_;
  const std::function<void(const Nonzero&)>& take_;
  bool named_mtx_;
  std::string headings_;
};

}  // namespace

std::string_view name_of(ValueField field) { return field_names.at(static_cast<size_t>(field)); }

std::string_view name_of(Symmetry symmetry) { return symmetry_names.at(static_cast<size_t>(symmetry)); }

void read_entries(const fs::path& file, MatrixForm& form, const std::function<void(const Nonzero&)>& take) {
  EntryReader(file, form, take).read();
}

}  // namespace autobuild
