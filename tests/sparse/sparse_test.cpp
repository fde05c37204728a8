#include <doctest/doctest.h>
#include <fmt/core.h>
#include <rapidcheck.h>

#include <list>
#include <map>
#include <random>
#include <set>

#include "sparse/miss_ratio.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/process/process.hpp"

using namespace autobuild;

namespace {

using Cellmap = std::map<std::pair<uint32_t, uint32_t>, double>;

struct MatrixText {
  explicit MatrixText(const std::string& text, const std::string& name = "m.mtx")
      : path(folder.path() / name) {
    write_file(path, text);
  }
  TemporaryDirectory folder;
  fs::path path;
};

Cellmap cells_of(const SparseMatrix& matrix) {
  Cellmap cells;
  matrix.visit(0, matrix.rows(), [&](std::span<const Nonzero> entries) {
    for (const Nonzero& entry : entries)
      cells.emplace_hint(cells.end(), std::pair(entry.row, entry.column), entry.real);
  });
  return cells;
}

Cellmap cells_in(const std::string& text, const std::string& name = "m.mtx") {
  return cells_of(SparseMatrix(MatrixText(text, name).path));
}

std::string refusal_of(const std::string& text, const std::string& name = "m.mtx") {
  try {
    cells_in(text, name);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "";
}

// `columns_of(row)` gives each row's columns, which are wrapped around.
std::string square_matrix(uint32_t side, const std::function<std::vector<uint32_t>(uint32_t)>& columns_of) {
  std::string entries;
  size_t count = 0;
  for (uint32_t row = 0; row < side; ++row) {
    for (const uint32_t column : columns_of(row))
      entries += fmt::format("{} {}\n", row + 1, column % side + 1), ++count;
  }
  return fmt::format("%%MatrixMarket matrix coordinate pattern general\n{0} {0} {1}\n{2}", side, count,
                     entries);
}

std::vector<uint32_t> band_row(uint32_t row) { return {row, row + 1, row + 2, row + 3, row + 50}; }

std::vector<uint32_t> scattered_row(uint32_t row, size_t length) {
  std::vector<uint32_t> columns(length);
  std::ranges::generate(columns, [random = std::minstd_rand((row + 1) * 2654435761U)]() mutable {
    return static_cast<uint32_t>(random());
  });
  return columns;
}

std::vector<uint32_t> mixed_row(uint32_t row) {
  return row % 7000 < 2000 ? scattered_row(row, 9) : band_row(row);
}

}  // namespace

TEST_CASE("a matrix is the same in any order, with repeats, and however little is sorted at once") {
  CHECK(rc::check([] {
    // In the larger matrix nearly all rows are empty.
    const uint32_t stride = *rc::gen::element(1U, 50U);
    const auto index = rc::gen::map(rc::gen::inRange(0U, 12U), [=](uint32_t step) { return step * stride; });
    const auto entries = *rc::gen::nonEmpty(
        rc::gen::container<std::vector<std::pair<uint32_t, uint32_t>>>(rc::gen::pair(index, index)));
    const bool symmetric = *rc::gen::arbitrary<bool>();
    std::string text =
        fmt::format("%%MatrixMarket matrix coordinate real {}\n{} {} {}\n",
                    symmetric ? "symmetric" : "general", 12 * stride, 12 * stride, entries.size());
    Cellmap expected;
    double value = 0;
    for (const auto& [row, column] : entries) {
      text += fmt::format("{} {} {}\n", row + 1, column + 1, ++value);
      expected.emplace(std::pair(row, column), value);
      if (symmetric) expected.emplace(std::pair(column, row), value);
    }
    const SparseMatrix matrix(MatrixText(text).path, *rc::gen::inRange(1U, 30U));
    RC_ASSERT(cells_of(matrix) == expected);
    RC_ASSERT(matrix.nonzeros() == expected.size());
    for (uint32_t row = 0; row < 12 * stride; ++row)
      RC_ASSERT(matrix.has(row, 3 * stride) == expected.contains({row, 3 * stride}));
  }));
}

TEST_CASE("matrices and edge lists read the same as people save them") {
  const Cellmap clean{{{0, 0}, 1.5}, {{1, 0}, -20}, {{2, 2}, 3}};
  for (const char* text :
       {"%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 1.5\n2 1 -20\n3 3 3\n",
        "\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate REAL General\r\n% note\r\n\r\n 3\t3  3\r\n3 3 "
        "+3.\r\n\r\n1 1 1,5\r\n2 1 -2D1",
        "\n%MatrixMarket matrix coordinate double general\r3 3 3\r1 1 1.5 % first\r2.0 1e0 -2e+01\r3 3 3\r"})
    CHECK(cells_in(text) == clean);
  for (const char* text :
       {"0 0 1.5\n1 0 -20\n2 2 3\n", "# from 1\n1\t1\t1.5\t999\n2\t1\t-20\t999\n3\t3\t3\t999\n",
        "Source,Target,Weight\r\n\"0\",\"0\",1.5\r\n,,\r\n1, 0, -20\r\n2,2,3",
        "sep=,\nOur graph\n\nid,weight,to,from\n7,1.5,0,0\n8,-20,0,1\n9,3,2,2",
        "a;b;w\n0;0;1,5\n1;0;-20\n2;2;3\n"})
    CHECK(cells_in(text, "edges.csv") == clean);
  CHECK(cells_in("%%MatrixMarket matrix coordinate integer skew-symmetric\n2 2 1\n2 1 4\n") ==
        Cellmap{{{0, 1}, -4}, {{1, 0}, 4}});
  CHECK(cells_in("2 4\n0 0\n0 1\n1 0\n1 1\n", "counted.txt").size() == 4);
  CHECK(cells_in("nodes edges\n2 4\n0 0\n0 1\n1 0\n1 1\n", "counted.txt").size() == 4);
  const SparseMatrix hermitian(
      MatrixText("%%MatrixMarket matrix coordinate complex hermitian\n2 2 1\n2 1 4 5\n").path);
  CHECK(hermitian.at(0).imaginary == -5);
}

TEST_CASE("a table's edges are found by its headings, wherever they stand") {
  const Cellmap clean = cells_in("5 6\n6 7\n7 5\n", "edges.txt");
  for (const char* text :
       {",source,target\n0,5,6\n1,6,7\n2,7,5\n", ",0,1\n0,5,6\n1,6,7\n2,7,5\n",
        "\"\",\"x\",\"y\"\n\"1\",5,6\n\"2\",6,7\n\"3\",7,5\n",
        "\"from\" \"to\"\n\"1\" 5 6\n\"2\" 6 7\n\"3\" 7 5\n", "Source Node\tTarget Node\n5\t6\n6\t7\n7\t5\n",
        "label,source,target\nmain street 1,5,6\n\"2, or \"\"3\"\"\",6,7\n#4,7,5\n# a note\n"})
    CHECK_MESSAGE(cells_in(text, "edges.csv") == clean, text);
  CHECK(contains(refusal_of("year,left,right\n2001,5,6\n", "edges.csv"), R"(are "year", "left", "right")"));
  CHECK(contains(refusal_of("label,source,target\na,n/a,6\nb,6,7\n", "edges.csv"), "line 2"));
  CHECK(contains(refusal_of("label,source,target\na,5,6\nTotal,5,6\n", "edges.csv"), "row of totals"));
  CHECK(contains(refusal_of("source,target,label\n5\n", "edges.csv"), "line 2"));

  CHECK(rc::check([&] {
    const std::string separator = *rc::gen::element(",", ";", "\t");
    std::vector<Words> columns{{"Source", "5", "6", "7"},
                               {"Target", "6", "7", "5"},
                               {"Year of opening", "1990", "", "2001"},
                               {"Name", "Main 1", "\"a, b; c\"", ""}};
    std::shuffle(columns.begin(), columns.end(), std::minstd_rand(*rc::gen::arbitrary<uint32_t>()));
    std::string text;
    for (size_t row = 0; row < 4; ++row)
      text +=
          join(Words{columns[0][row], columns[1][row], columns[2][row], columns[3][row]}, separator) + "\r\n";
    RC_ASSERT(cells_in(text, "edges.csv") == clean);
  }));
}

TEST_CASE("a sample is written as the whole was") {
  for (const std::string text :
       {"# note\nid,to,from,weight\n0,2,1,0.5\n0,1,2,3\n", "2\t4\n0\t0\n0\t1\n1\t0\n1\t1\n",
        "%%MatrixMarket matrix coordinate complex general\n2 2 1\n2 1 4 -0.1\n"}) {
    const MatrixText file(text, "m.txt");
    const SparseMatrix matrix(file.path);
    write_sample(file.path, matrix.form(), take_sample(matrix, {.fraction = 1}));
    CHECK(read_file(file.path) == text);
  }
}

TEST_CASE("a bad matrix is refused with its line") {
  const std::string head = "%%MatrixMarket matrix coordinate real general\n% note\n";
  for (const auto& [text, said] : std::vector<std::pair<std::string, std::string>>{
           {head + "3 3 2\n1 1 1\n", "line 4: the file ends after 1 of the 2"},
           {head + "3 3 2\n1 1 1\n2 2", "line 5: \"2 2\" should be 3 numbers; is the file truncated?"},
           {head + "3 3 1\n1 1 1\n2 2 1\n", "line 5: there are more entries than the 1"},
           {head + "3 2 1\n1 3 1\n", "line 4: the column 3 is out of range"},
           {head + "3 3 1\n0 1 1\n", "line 4: the row 0 is out of range"},
           {head + "3 3 1\n1.5 1 1\n", "line 4: the row \"1.5\" is no whole number"},
           {head + "3 3 1\n1 1 x\n", "line 4: the value \"x\" is no number"},
           {head + "3 3\n", "line 3: the size line"},
           {head + "99999999999 3 1\n", "line 3: the number of rows 99999999999 is out of range: the limit"},
           {head, "truncated before its size line"},
           {"%%MatrixMarket matrix coordinate real symmetric\n2 3 1\n",
            "line 2: a symmetric matrix must be square"},
           {"%%MatrixMarket matrix array real general\n", "line 1: an \"array\" is a dense matrix"},
           {"3 3 1\n1 1 1\n", "line 1: the banner"},
           {"", "no matrix"}})
    CHECK_MESSAGE(contains(refusal_of(text), said), refusal_of(text));
  CHECK(contains(refusal_of("1 2\n3 -4\n", "g.txt"), "line 2: the node -4 is out of range"));
}

TEST_CASE("a gzipped matrix reads as the plain one, and a truncated one is refused") {
  const MatrixText plain(square_matrix(2000, mixed_row));
  REQUIRE(run({.argv = shell("gzip -k m.mtx && head -c 3000 m.mtx.gz >cut.mtx.gz"),
               .directory = plain.folder.path()})
              .ok());
  CHECK(cells_of(SparseMatrix(plain.folder.path() / "m.mtx.gz")) == cells_of(SparseMatrix(plain.path)));
  CHECK(contains(refusal_of(read_file(plain.folder.path() / "cut.mtx.gz")), "truncated"));
}

TEST_CASE("the shape tells uniform matrices from skewed ones") {
  const auto shape = [](const auto& columns_of) {
    return shape_of(SparseMatrix(MatrixText(square_matrix(4000, columns_of)).path));
  };
  const MatrixShape band = shape(band_row);
  CHECK((!band.is_skewed() && band.diagonal_share > 0.99 && band.row_median == 5));
  const MatrixShape random = shape([](uint32_t row) { return scattered_row(row, 8); });
  CHECK((!random.is_skewed() && random.clustering < 0.02));
  CHECK(shape([](uint32_t row) { return scattered_row(row, 2 + 2000 / (row + 1)); }).is_skewed());
  CHECK(shape([](uint32_t row) {
          return std::vector{row / 4 * 4, row / 4 * 4 + 1, row / 4 * 4 + 2, row / 4 * 4 + 3};
        }).clustering == 1);
}

TEST_CASE("each sampler takes its share, in a file that reads back") {
  const SparseMatrix matrix(MatrixText(square_matrix(20000, mixed_row)).path);
  const Cellmap whole = cells_of(matrix);
  for (const std::string& name : sampler_names()) {
    CAPTURE(name);
    const MatrixSample sample = take_sample(matrix, {.sampler = sampler_named(name, "")});
    CHECK(static_cast<double>(sample.size()) / static_cast<double>(whole.size()) ==
          doctest::Approx(0.1).epsilon(0.01));
    std::set<std::pair<uint32_t, uint32_t>> distinct;
    for (const auto& piece : sample.nonzeros) {
      for (const Nonzero& entry : piece) distinct.insert({entry.row, entry.column});
    }
    CHECK(std::ranges::count_if(distinct, [&](const auto& place) {
            return whole.contains(place) || name == "rewired-blocks";
          }) == sample.size());
    const MatrixText written("", "sample.mtx.gz");
    write_sample(written.path, matrix.form(), sample);
    const SparseMatrix again(written.path);
    CHECK((again.nonzeros() == sample.size() && again.rows() == sample.rows()));
    if (name == "random-warp")
      CHECK(std::ranges::all_of(sample.pieces, [](const Piece& piece) { return piece.first_row % 32 == 0; }));
    if (keeps_square(sample.sampler)) CHECK(again.columns() == again.rows());
  }
}

TEST_CASE("blocks along the diagonal keep diagonals whole, and a band is cropped to its columns") {
  const SparseMatrix matrix(MatrixText(square_matrix(20000, [](uint32_t row) {
                              return row < 19900 ? band_row(row) : std::vector{row};
                            })).path);
  const MatrixText written("");
  write_sample(written.path, matrix.form(), take_sample(matrix, {.sampler = Sampler::diagonal_align}));
  std::set<uint32_t> diagonals;
  for (const auto& [place, value] : cells_of(SparseMatrix(written.path)))
    diagonals.insert(place.second - place.first);
  CHECK(diagonals == std::set<uint32_t>{0, 1, 2, 3, 50});
  write_sample(written.path, matrix.form(), take_sample(matrix, {.sampler = Sampler::row_crop}));
  const SparseMatrix band(written.path);
  CHECK(band.columns() == band.rows() + 50);
}

TEST_CASE("a rewired sample of a graph is symmetric and connected, and keeps the degrees and long paths") {
  const SparseMatrix matrix(MatrixText(square_matrix(20000, [](uint32_t row) {
                              std::vector<uint32_t> columns;
                              for (const uint32_t step : {777, 3001, 9002})
                                columns.insert(columns.end(),
                                               {(row + step) % 20000, (row + 20000 - step) % 20000});
                              return columns;
                            })).path);
  const MatrixText written("");
  write_sample(written.path, matrix.form(), take_sample(matrix, {.sampler = Sampler::rewired_blocks}));
  const SparseMatrix graph(written.path);
  CHECK(shape_of(graph).row_mean == doctest::Approx(6).epsilon(0.01));
  const Cellmap edges = cells_of(graph);
  CHECK(std::ranges::all_of(
      edges, [&](const auto& edge) { return edges.contains({edge.first.second, edge.first.first}); }));
  std::set<uint32_t> reached{0};
  int levels = 0;
  for (std::set<uint32_t> before; before != reached; ++levels) {
    before = reached;
    for (const auto& [edge, value] : edges) {
      if (before.contains(edge.first)) reached.insert(edge.second);
    }
  }
  // A random graph of this size and degree has about seven levels.
  CHECK(levels > 12);
  CHECK(reached.size() == graph.rows());
}

TEST_CASE("any small matrix has a sample, by every sampler") {
  CHECK(rc::check([] {
    const auto node = rc::gen::inRange(0, 70);
    std::string text;
    for (const auto& [from, to] :
         *rc::gen::nonEmpty(rc::gen::container<std::vector<std::pair<int, int>>>(rc::gen::pair(node, node))))
      text += fmt::format("{} {}\n", from, to);
    const SparseMatrix matrix(MatrixText(text, "g.txt").path);
    for (const std::string& name : sampler_names()) {
      const MatrixSample sample =
          take_sample(matrix, {sampler_named(name, ""), *rc::gen::element(1e-9, 0.1, 0.6, 1.0)});
      const double ratio = estimate_miss_ratio(sample, matrix.columns(), matrix.nonzeros(), 128);
      RC_ASSERT((sample.size() >= 1U && sample.size() <= matrix.nonzeros() && ratio >= 0 && ratio <= 1));
    }
  }));
}

TEST_CASE("the miss ratio from a sample is near that of a plain simulation of the whole") {
  const SparseMatrix matrix(MatrixText(square_matrix(20000, mixed_row)).path);
  std::list<uint32_t> recent;
  double misses = 0;
  for (const auto& [place, value] : cells_of(matrix)) {
    misses += recent.remove(place.second / 8) == 0 ? 1 : 0;
    recent.push_front(place.second / 8);
    if (recent.size() > 16) recent.pop_back();
  }
  CHECK(exact_miss_ratio(matrix, 1024) == misses / static_cast<double>(matrix.nonzeros()));
  for (const uint64_t bytes : {1024, 32768, 1 << 20}) {
    const double estimate = estimate_miss_ratio(take_sample(matrix, {.cache_bytes = bytes}), matrix.columns(),
                                                matrix.nonzeros(), bytes);
    CHECK(std::abs(estimate - exact_miss_ratio(matrix, bytes)) < 0.02);
  }
}

TEST_CASE("a sample of the lines of x gives the miss ratio of a cache that no run of rows would fill") {
  const SparseMatrix matrix(MatrixText(square_matrix(60000, [](uint32_t row) {
                              return std::vector{row, static_cast<uint32_t>(row * 2654435761ULL % 59999)};
                            })).path);
  constexpr uint64_t cache = 256 << 10;
  const double exact = exact_miss_ratio(matrix, cache);
  CHECK(exact > 0.1);
  for (uint64_t seed = 1; seed <= 5; ++seed) {
    const MissRatio found =
        miss_ratio_from_lines(matrix, {.cache_bytes = cache, .seed = seed}).value_or(MissRatio());
    CHECK((found.low <= exact && exact <= found.high && found.high - found.low < 0.25));
  }
  CHECK(miss_ratio_from_lines(matrix, {.fraction = 1, .cache_bytes = cache}).value_or(MissRatio()).high ==
        exact);
  CHECK_FALSE(miss_ratio_from_lines(matrix, {.cache_bytes = 4096}));
}

TEST_CASE("an even matrix gets runs long enough to show a stencil's reuse") {
  const SparseMatrix matrix(MatrixText(square_matrix(20000, [](uint32_t row) {
                              return std::vector{row, row + 140, row + 141, row + 142, row + 282};
                            })).path);
  CHECK(std::abs(estimate_miss_ratio(take_sample(matrix, {}), 20000, 100000, 8192) -
                 exact_miss_ratio(matrix, 8192)) < 0.005);
}

TEST_CASE("a sample's time is scaled by its work, until its longest row holds the workers up") {
  const SampleScale scale{{1e6, 1000}, {1e5, 1000}};
  CHECK(scale.factor(2) == 10);
  CHECK(scale.factor(500) == 2);
  CHECK(scale.factor(50000) == 1);
}
