// sample_formats table|choose FORMATS_PROGRAM MATRIX...
//
// Times the formats of examples/spmv on each whole matrix and on samples of it, and prints a line of JSON for
// each. "table" tries every sampler at several fractions, which the choice of sampler is learned from.
// "choose" picks a format as `plan` does.

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "planner/learn/sample_ranking.hpp"
#include "sparse/sampling/matrix_sample.hpp"
#include "support/files/files.hpp"
#include "support/process/process.hpp"

using namespace autobuild;

namespace {

const std::vector<size_t> all_formats{0, 1, 2, 3, 4};

class FormatTimer {
 public:
  FormatTimer(fs::path program, const fs::path& file)
      : program_(std::move(program)), file_(file), matrix_(file), shape_(shape_of(matrix_)) {}

  const MatrixShape& shape() const { return shape_; }

  Probe on_whole(int turns) const { return time(file_, 1, turns, all_formats); }

  Probe on_sample(Sampler sampler, double fraction, int turns, const std::vector<size_t>& formats) const {
    const MatrixSample sample = take_sample(matrix_, {.sampler = sampler, .fraction = fraction});
    write_sample(scratch_.path() / "sample.mtx", matrix_.form(), sample);
    return time(scratch_.path() / "sample.mtx", scale_of(shape_, sample).factor(1), turns, formats);
  }

 private:
  Probe time(const fs::path& file, double scale, int turns, const std::vector<size_t>& formats) const {
    Words argv{program_, file, number_text(std::ceil(2.5e6 / static_cast<double>(shape_.nonzeros))),
               std::to_string(turns)};
    for (const size_t format : formats) argv.push_back(std::to_string(format));
    const Json times = Json::parse(capture({.argv = argv, .environment = {{"OMP_NUM_THREADS", "1"}}}).text);
    Probe probe;
    for (size_t at = 0; at < formats.size(); ++at)
      probe.timings[formats[at]] = {scale * times[at].get<double>(), scale * times[at].get<double>()};
    return probe;
  }

  fs::path program_;
  fs::path file_;
  SparseMatrix matrix_;
  MatrixShape shape_;
  TemporaryDirectory scratch_;
};

Vector times_of(const Probe& probe) {
  Vector times;
  for (const auto& [format, timing] : probe.timings) times.push_back(timing.cost);
  return times;
}

Json table_of(const fs::path& program, const fs::path& file) {
  const FormatTimer timer(program, file);
  Json row{{"shape", timer.shape()}, {"whole", times_of(timer.on_whole(30))}};
  for (const std::string& name : sampler_names()) {
    for (const double fraction : {0.025, 0.05, 0.1, 0.2, 0.4}) {
      if (fraction * static_cast<double>(timer.shape().nonzeros) < 1.1e6)
        row["samples"][name][number_text(fraction)] =
            times_of(timer.on_sample(sampler_named(name, ""), fraction, 12, all_formats));
    }
  }
  row["whole_again"] = times_of(timer.on_whole(30));
  return row;
}

Json choice_for(const fs::path& program, const fs::path& file) {
  constexpr int turns = 60;
  const Seconds start = now();
  const FormatTimer timer(program, file);
  const Seconds read = now();
  Probe first;
  const auto measure = [&](double fraction, const std::vector<size_t>& formats) {
    Probe probe = timer.on_sample(usual_sampler, fraction, turns, formats);
    if (first.timings.empty()) first = probe;
    return probe;
  };
  const Probe chosen = rank_on_samples(measure, all_formats, 0.05,
                                       static_cast<double>(timer.shape().nonzeros), this_processor());
  const Seconds sampled = now();
  const Probe whole = timer.on_whole(turns);
  const auto loss_of = [&](const Probe& probe) {
    return whole.timings.at(probe.best_first().front()).cost / whole.least_cost() - 1;
  };
  return {{"nonzeros", timer.shape().nonzeros},  {"loss", loss_of(chosen)},
          {"first_loss", loss_of(first)},        {"reading", (read - start).count()},
          {"samples", (sampled - read).count()}, {"all", (now() - sampled).count()}};
}

}  // namespace

int main(int argc, char** argv) try {
  const Words words(argv + 1, argv + argc);
  for (size_t at = 2; at < words.size(); ++at) {
    Json row = (words[0] == "table" ? table_of : choice_for)(words[1], words[at]);
    row["matrix"] = fs::path(words[at]).stem();
    fmt::print("{}\n", row.dump());
    std::fflush(stdout);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
