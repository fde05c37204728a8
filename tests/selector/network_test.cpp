// These run the real companion.

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "selector/advisor.hpp"
#include "selector/training.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/selector/synthetic.hpp"

namespace autobuild {
namespace {

using synthetic::xeon;
using synthetic::zen;

const Configuration gcc{"gcc-12", {{"level", "O3"}, {"target", "host"}}};
const Configuration clang{"clang-19", {{"level", "O3"}, {"target", "host"}}};

Configuration with(Configuration configuration, const std::string& option, const std::string& value) {
  configuration.options[option] = value;
  return configuration;
}

struct Trained {
  explicit Trained(const std::vector<ProgramRecord>& records)
      : summary(train_model({synthetic::store(dataset, records)}, model, 1)) {}

  std::vector<Prediction> predict(const std::map<std::string, double>& values,
                                  const std::vector<Configuration>& configurations,
                                  const Processor& processor = zen) const {
    return Advisor(model).predict({.values = values}, processor, configurations);
  }

  double lead_of_clang(const std::map<std::string, double>& values, const Processor& processor = zen) const {
    const auto predictions = predict(values, {gcc, clang}, processor);
    return predictions.at(1).gain - predictions.at(0).gain;
  }

  TemporaryDirectory folder;
  fs::path dataset = folder.path() / "dataset";
  fs::path model = folder.path() / "model.json";
  TrainingSummary summary;
};

const Trained& planted() {
  static const Trained trained(synthetic::records(42, synthetic::planted_winner));
  return trained;
}

TEST_CASE("the network learns a winner that depends on a feature") {
  CHECK(planted().lead_of_clang({{"llvm.planted", 0.9}, {"counters.echo", 0.7}}) > 0.15);
  CHECK(planted().lead_of_clang({{"llvm.planted", 0.1}, {"counters.echo", 0.3}}) < -0.15);
}

TEST_CASE("with a whole source missing, the network goes by the others") {
  CHECK(planted().lead_of_clang({{"counters.echo", 0.9}}) > 0.05);
  CHECK(planted().lead_of_clang({{"counters.echo", 0.1}}) < -0.05);
  // Were a missing feature read as zero, GCC would lead by far.
  CHECK(std::abs(planted().lead_of_clang({{"kernel.noise0", NAN}})) < 0.1);
}

TEST_CASE("what the network has never seen does no harm") {
  const auto predictions = planted().predict({{"llvm.planted", 1e300}, {"future.thing", 1}},
                                             {clang, with(clang, "vector-width", "512")}, xeon);
  const Prediction familiar = planted().predict({{"llvm.planted", 1}}, {clang}).at(0);
  CHECK(predictions.at(0).gain == familiar.gain);
  CHECK(predictions.at(1).gain == familiar.gain);
  CHECK(familiar.gain == doctest::Approx(0.4).epsilon(0.1));
  CHECK(familiar.uncertainty > 0);
}

TEST_CASE("a request larger than a pipe is answered, once") {
  Advisor advisor(planted().model);
  advisor.wait_until_loaded();
  CHECK(advisor.predict({}, zen, std::vector(4000, gcc)).size() == 4000);
  CHECK_THROWS_AS(advisor.predict({}, zen, {gcc}), Failure);
}

TEST_CASE("on unseen programs the network beats the fixed list where features matter") {
  const Evaluation evaluation = evaluate({planted().dataset}, 1);
  INFO(dump_json(evaluation));
  CHECK(evaluation.programs == 42);
  CHECK(evaluation.network.at(1) > evaluation.fixed_list.at(1) * 1.08);
  CHECK(evaluation.network.at(5) > evaluation.fixed_list.at(5) * 0.99);
  CHECK(evaluation.network.at(5) <= evaluation.oracle);
  CHECK(Json(evaluation)["methods"]["fixed-list"]["speedup_at"]["3"] == evaluation.fixed_list.at(3));
}

TEST_CASE("and keeps up with it where they do not") {
  const TemporaryDirectory folder;
  const Evaluation evaluation =
      evaluate({synthetic::store(folder.path(), synthetic::records(42, synthetic::same_for_all))}, 1);
  INFO(dump_json(evaluation));
  for (const int picks : {1, 3, 5})
    CHECK(evaluation.network.at(picks) > evaluation.fixed_list.at(picks) * 0.985);
}

TEST_CASE("the network adapts to processor types, and ranks failures low") {
  const auto favouring = [](Family family) {
    return [family](const Features&, const Configuration& tried) { return 0.2 * (tried.family() == family); };
  };
  auto records = synthetic::records(12, favouring(Family::gcc), zen);
  std::ranges::copy(synthetic::records(12, favouring(Family::clang), xeon), std::back_inserter(records));
  for (ProgramRecord& record : records) {
    record.features = {};
    record.measurements.push_back(
        {.configuration = with(gcc, "polly", "on"), .status = TrialStatus::crashed});
  }
  const Trained trained(records);
  CHECK(trained.summary.info.processors.size() == 2);
  CHECK(trained.lead_of_clang({}, zen) < -0.1);
  CHECK(trained.lead_of_clang({}, xeon) > 0.1);
  const auto predictions = trained.predict({}, {gcc, with(gcc, "polly", "on")});
  CHECK(predictions.at(1).gain < predictions.at(0).gain - 0.05);
}

TEST_CASE("one dataset and seed give one model, which names them") {
  const TemporaryDirectory folder;
  const TrainingSummary summary = train_model({planted().dataset}, folder.path() / "again.json", 1);
  CHECK(read_file(summary.model) == read_file(planted().model));
  CHECK(summary.info.dataset_digest == load_dataset({planted().dataset}).digest);
  CHECK(summary.info.seed == 1);
  CHECK(summary.info.rows == 42 * 32);
}

TEST_CASE("too little data is a mistake, and leaves the old model alone") {
  const TemporaryDirectory folder;
  const fs::path model = folder.path() / "model.json";
  write_file(model, "old");
  write_file(folder.path() / "damaged.jsonl", "{\n");
  auto records = synthetic::records(2, synthetic::same_for_all);
  records[0].features = records[1].features = {};
  store_record(folder.path(), records[0]);
  CHECK_THROWS_WITH_AS(train_model({folder.path()}, model, 1), doctest::Contains("too little data"),
                       UsageError);
  CHECK(read_file(model) == "old");

  store_record(folder.path(), records[1]);
  CHECK_THROWS_AS(evaluate({folder.path()}, 1), UsageError);
  const Words warnings = train_model({folder.path()}, model, 1).warnings;
  REQUIRE(warnings.size() == 2);
  CHECK(contains(warnings[0], "damaged.jsonl, line 1"));
  CHECK(contains(warnings[1], "only 2 programs"));
  CHECK(Advisor(model).predict({}, zen, {gcc}).size() == 1);
}

TEST_CASE("a damaged model is refused by name") {
  const std::string good = read_file(planted().model);
  const TemporaryDirectory folder;
  const fs::path file = folder.path() / "broken.json";
  for (const std::string& text : {good.substr(0, good.size() / 2), std::string("{\"version\": 1}"),
                                  replace_all(good, "\"version\": 1", "\"version\": 2"),
                                  replace_all(good, "\"common\":[", "\"common\":[1,"),
                                  replace_all(good, "\"members\": ", "\"members\": -"),
                                  replace_all(good, "\"surprises\": [", "\"surprises\": [[],"),
                                  replace_all(good, "\"llvm.planted\":[", "\"llvm.planted\":[9,")}) {
    write_file(file, text);
    CHECK_THROWS_WITH_AS(Advisor{file}, doctest::Contains("broken.json"), UsageError);
  }
}

TEST_CASE("the user's model takes the place of the shipped one") {
  CHECK(default_model() == shipped_model());
  write_file(user_model(), "");
  CHECK(default_model() == user_model());
  fs::remove(user_model());
}

}  // namespace
}  // namespace autobuild
