#include "datasets/store.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <cmath>

#include "datasets/format.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

Measurement timed(const std::string& level, double speedup, int runs = 2) {
  return {.configuration = {"gcc-12", {{"level", level}}},
          .speedup = speedup,
          .runs = runs,
          .seconds = std::vector<double>(runs, 0.25),
          .build_seconds = 1.5};
}

Measurement failed(const std::string& level, TrialStatus status) {
  return {.configuration = {"gcc-12", {{"level", level}}}, .status = status};
}

ProgramRecord sample() {
  return {.program = "stencil",
          .processor = {.vendor = "amd", .family = 25, .model = 1, .isa = {"avx", "avx2"}, .cores = 2},
          .features = {.values = {{"counters.loads", 0.25}, {"future.thing", -3}},
                       .simulated = {"counters.loads"}},
          .baseline_seconds = {0.5, 0.51},
          .measurements = {timed("O2", 1.25), timed("O9", 2), failed("O3", TrialStatus::wrong_output)}};
}

Dataset load_text(const std::string& text) {
  const TemporaryDirectory folder;
  write_file(folder.path() / "rows.jsonl", text);
  return load_dataset({folder.path()});
}

std::string text_of(const Dataset& dataset) {
  std::string text;
  for (const ProgramRecord& record : dataset.records) text += format_record(record);
  return text;
}

TEST_CASE("a stored record loads as it was, with features and options that this release does not know") {
  const TemporaryDirectory folder;
  const Dataset dataset = load_dataset({store_record(folder.path() / "new", sample())});
  CHECK(dataset.warnings.empty());
  REQUIRE(dataset.records.size() == 1);
  const ProgramRecord& record = dataset.records[0];
  CHECK(record.program == "stencil");
  CHECK(record.processor.type() == sample().processor.type());
  CHECK(record.features.values == sample().features.values);
  CHECK(record.features.simulated == sample().features.simulated);
  CHECK(record.baseline_seconds == sample().baseline_seconds);
  REQUIRE(record.measurements.size() == 3);
  CHECK(record.measurements[1].configuration.options.at("level") == "O9");
  CHECK(record.measurements[1].speedup == 2);
  CHECK(record.measurements[1].runs == 2);
  CHECK(record.measurements[1].seconds == std::vector{0.25, 0.25});
  CHECK(record.measurements[1].build_seconds == 1.5);
  CHECK(record.measurements[2].status == TrialStatus::wrong_output);
  CHECK(!record.measurements[2].speedup);
}

TEST_CASE(
    "hot functions and the cause of a failure are stored, and two collections keep their own functions") {
  ProgramRecord first = sample();
  first.functions = {{"aa", 0.75, {{"loops", 2}}}};
  first.measurements[0].functions = {{"aa", 0, {}}, {"bb", 0.5, {{"vector_bits", 256}}}};
  first.measurements[2].cause = "numbers-differ";
  ProgramRecord second = sample();
  second.functions = second.measurements[0].functions = {{"cc", 0.25, {}}};
  const ProgramRecord alone = load_text(format_record(first)).records.at(0);
  CHECK(alone.functions == first.functions);
  CHECK(alone.measurements[0].functions == first.measurements[0].functions);
  CHECK(alone.measurements[2].cause == "numbers-differ");
  const ProgramRecord merged = load_text(format_record(first) + format_record(second)).records.at(0);
  CHECK(merged.functions.size() == 2);
  CHECK(merged.measurements[0].functions.size() == 3);
  const Dataset damaged = load_text(replace_all(format_record(first), "\"time\":0.5", "\"time\":-1"));
  CHECK(contains(damaged.warnings.at(0), "negative time"));
}

TEST_CASE("any record survives a round trip, to five digits") {
  CHECK(rc::check([](const std::map<uint16_t, uint32_t>& rows) {
    ProgramRecord record = sample();
    record.program = "p" + *rc::gen::container<std::string>(rc::gen::inRange<char>(1, 127));
    record.measurements.clear();
    for (const auto& [level, number] : rows) {
      record.measurements.push_back(timed(std::to_string(level), (number + 1.0) / 7));
      record.measurements.back().status = static_cast<TrialStatus>(number % 6);
    }
    const Dataset dataset = load_text(format_record(record));
    RC_ASSERT(text_of(dataset) == format_record(record));
    for (size_t i = 0; i < rows.size(); ++i) {
      RC_ASSERT(std::abs(*dataset.records[0].measurements[i].speedup / *record.measurements[i].speedup - 1) <
                1e-4);
    }
  }));
}

TEST_CASE("damage to one line never costs another") {
  const std::string clean = format_record(sample());
  const Words lines = split(replace_all(clean, "stencil", "other"), "\n");
  CHECK(rc::check([&] {
    std::string line = *rc::gen::elementOf(lines);
    line.replace(*rc::gen::inRange<size_t>(0, line.size()), *rc::gen::inRange<size_t>(0, 9),
                 *rc::gen::resize(3, rc::gen::arbitrary<std::string>()));
    RC_ASSERT(contains(text_of(load_text(line + "\n" + clean)), clean));
  }));
}

TEST_CASE("a bad line gives a warning with its file and number") {
  const std::string clean = format_record(sample());
  const std::string row = split(clean, "\n")[1];
  const std::vector<std::pair<std::string, std::string>> cases{
      {row.substr(0, 40), "syntax error"},
      {"[]", "version"},
      {replace_all(row, "1.25", "0"), "speedup"},
      {replace_all(row, "1.25", "-1"), "speedup"},
      {replace_all(row, "1.25", "null"), "speedup"},
      {replace_all(row, "1.25", "1e999"), "overflow"},
      {replace_all(row, "\"runs\"", "\"sets\":[1],\"runs\""), "sets"},
      {replace_all(row, "\"runs\"", "\"sets\":[1,0],\"runs\""), "sets"},
      {replace_all(row, "\"ok\"", "\"fine\""), "not a status"},
      {replace_all(row, "toolchain", "tools"), "toolchain"},
      {replace_all(row, "\"version\":1", "\"version\":2"), "upgrade"},
      {std::string((1 << 20) + 1, 'x'), "1 MiB"},
      {std::string(3 << 20, 'x'), "1 MiB"}};
  for (const auto& [line, complaint] : cases) {
    const Dataset dataset = load_text("\n" + line + "\n" + clean);
    REQUIRE(dataset.warnings.size() == 1);
    INFO(dataset.warnings[0]);
    CHECK(contains(dataset.warnings[0], "rows.jsonl, line 2: "));
    CHECK(contains(dataset.warnings[0], complaint));
    CHECK(text_of(dataset) == clean);
  }
}

TEST_CASE("a line of exactly 1 MiB loads") {
  std::string line = split(format_record(sample()), "\n")[0];
  line.insert(1, (1 << 20) - line.size(), ' ');
  CHECK(load_text("\xEF\xBB\xBF" + line + "\r\n").records.size() == 1);
}

TEST_CASE("a file of nonsense does not flood the warnings") {
  const Dataset dataset = load_text(join(Words(100, "nonsense"), "\n"));
  REQUIRE(dataset.warnings.size() == 21);
  CHECK(contains(dataset.warnings.back(), "80 more damaged lines"));
}

TEST_CASE("measurements outlive their profile line if another describes the processor") {
  const std::string clean = format_record(sample());
  const std::string orphans = replace_all(clean.substr(clean.find('\n')), "stencil", "orphan");
  CHECK(load_text(orphans + clean).records.at(0).measurements.size() == 3);
  CHECK(contains(load_text(orphans).warnings.at(0), "left out 3 measurements"));
}

TEST_CASE("the digest follows the content, not how it is filed") {
  const std::string clean = format_record(sample());
  const std::string digest = load_text(clean).digest;
  const Dataset edited = load_text("\xEF\xBB\xBF" + replace_all(clean, "\n", "\r\n \r\n"));
  CHECK(edited.warnings.empty());
  CHECK(text_of(edited) == clean);
  CHECK(edited.digest == digest);
  Words lines = split(clean, "\n");
  std::ranges::reverse(lines);
  CHECK(load_text(join(lines, "\n")).digest == digest);
  CHECK(load_text(replace_all(clean, "1.25", "1.26")).digest != digest);
}

TEST_CASE("the files of one program merge") {
  const TemporaryDirectory folder;
  ProgramRecord first = sample();
  first.measurements = {timed("a", 1, 3), timed("b", 2), failed("c", TrialStatus::timeout)};
  ProgramRecord second = sample();
  second.features = {.values = {{"counters.loads", 0.5}}};
  second.measurements = {timed("a", 16, 1), failed("b", TrialStatus::crashed), timed("c", 3)};
  store_record(folder.path(), first);
  const Dataset dataset = load_dataset({folder.path(), store_record(folder.path(), second)});
  REQUIRE(dataset.records.size() == 1);
  const ProgramRecord& merged = dataset.records[0];
  CHECK(merged.features.values ==
        std::map<std::string, double>{{"counters.loads", 0.5}, {"future.thing", -3}});
  CHECK(merged.features.simulated.empty());
  REQUIRE(merged.measurements.size() == 3);
  CHECK(*merged.measurements[0].speedup == doctest::Approx(2));
  CHECK(merged.measurements[0].runs == 4);
  CHECK(merged.measurements[1].status == TrialStatus::crashed);
  CHECK(*merged.measurements[2].speedup == doctest::Approx(3));
}

TEST_CASE("a row with the baseline's semantics replaces one without, which does not count as collected") {
  ProgramRecord older = sample();
  older.measurements = {timed("a", 9), failed("b", TrialStatus::wrong_output), timed("c", 4)};
  for (Measurement& measurement : older.measurements) measurement.keeps_semantics = false;
  ProgramRecord newer = sample();
  newer.measurements = {timed("a", 2), timed("b", 3)};
  CHECK(!load_text(format_record(older)).has_rows(older.program, older.processor.type()));

  const Dataset both = load_text(format_record(older) + format_record(newer));
  CHECK(both.has_rows(older.program, older.processor.type()));
  std::vector<double> speedups;
  for (const Measurement& merged : both.records.at(0).measurements)
    speedups.push_back(merged.speedup.value_or(0));
  CHECK(speedups == std::vector<double>{2, 3, 4});
}

TEST_CASE("a file that was copied twice counts once") {
  const std::string clean = format_record(sample());
  CHECK(text_of(load_text(clean + clean)) == clean);
  CHECK(load_text(clean + clean).digest == load_text(clean).digest);
}

TEST_CASE("the two sets of runs stay apart when rows merge") {
  ProgramRecord record = sample();
  record.measurements = {timed("a", 2), timed("a", 3), timed("a", 4)};
  record.measurements[1].sets = Sets{1, 2};
  record.measurements[2].sets = Sets{4, 8};
  record.measurements[2].common = true;
  const Measurement merged = load_text(format_record(record)).records.at(0).measurements.at(0);
  CHECK(merged.common);
  CHECK(merged.sets.value()[0] == doctest::Approx(2));
  CHECK(merged.sets.value()[1] == doctest::Approx(4));
}

TEST_CASE("a program has one family on all processor types") {
  ProgramRecord elsewhere = sample();
  elsewhere.processor.model = 2;
  CHECK(elsewhere.family() == "stencil");
  elsewhere.origin.suite = "Kernels";
  CHECK(elsewhere.family() == "kernels");
  elsewhere.origin.family = "Grids";
  const Dataset dataset = load_text(format_record(elsewhere) + format_record(sample()));
  REQUIRE(dataset.records.size() == 2);
  for (const ProgramRecord& record : dataset.records) CHECK(record.family() == "grids");
}

TEST_CASE("a program's name cannot lead out of the dataset") {
  const TemporaryDirectory folder;
  ProgramRecord record = sample();
  record.program = "../" + std::string(300, 'x');
  CHECK(store_record(folder.path(), record).parent_path() == folder.path());
}

TEST_CASE("a source that does not exist is a mistake") {
  const TemporaryDirectory folder;
  CHECK_THROWS_AS(load_dataset({folder.path() / "absent"}), UsageError);
}

}  // namespace
}  // namespace autobuild
