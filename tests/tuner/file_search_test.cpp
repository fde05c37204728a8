#include <doctest/doctest.h>

#include "tests/tuner/simulation.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

namespace {

using FileTime = std::function<double(const std::string& file, const Configuration& own)>;

// A project of two files that each take half of the baseline's time.
class TwoFiles : public SimulatedExecutor {
 public:
  TwoFiles(const FileTime& time, const std::string& extension, uint64_t seed)
      : SimulatedExecutor([=](const Configuration& each) { return speedup(time, extension, each); },
                          Seconds(150), seed),
        time_(time) {
    hot_files = {{"a" + extension, 0.5}, {"b" + extension, 0.5}};
  }
  static double speedup(const FileTime& time, const std::string& extension, const Configuration& each) {
    return 2 / (time("a", each.of_file("a" + extension)) + time("b", each.of_file("b" + extension)));
  }
  bool times_files() const override { return true; }
  FileSamples file_samples(TrialId id) const override {
    FileSamples samples;
    std::mt19937_64 random(id);
    for (const auto& [file, share] : hot_files) {
      const double expected = 200 * time_(file.substr(0, 1), trials_so_far.at(id).of_file(file));
      samples.total += samples.by_file[file] = std::poisson_distribution(expected)(random);
    }
    return samples;
  }

 private:
  FileTime time_;
};

double each_its_compiler(const std::string& file, const Configuration& own) {
  return (file == "a") == (own.family() == Family::gcc) ? 0.4 : 1.4;
}

}  // namespace

TEST_CASE("two files that want different compilers each get theirs, within a few trials") {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    TwoFiles machine(each_its_compiler, ".c", seed);
    const Verdict verdict = machine.tune(10);
    CHECK(TwoFiles::speedup(each_its_compiler, ".c", machine.built.at(verdict.finalist.value())) ==
          doctest::Approx(2.5));
    const auto is_compiler = [](const Contribution& each) { return each.choice.option == compiler_option; };
    const auto worth = std::ranges::find_if(verdict.contributions, is_compiler);
    REQUIRE(worth != verdict.contributions.end());
    CHECK(worth->factor > 1.3);
  }
}

TEST_CASE("Fortran files keep one compiler") {
  TwoFiles machine(each_its_compiler, ".f90", 1);
  machine.tune(12);
  for (const Trial& trial : machine.trials) CHECK(trial.configuration.second_toolchain().empty());
}

TEST_CASE("one trial tries different options in different files") {
  TwoFiles machine([](const std::string&, const Configuration&) { return 1.0; }, ".c", 1);
  machine.tune(10);
  CHECK(std::ranges::any_of(machine.trials, [](const Trial& trial) {
    const auto& files = trial.configuration.files;
    return files.size() == 2 && files.at("a.c") != files.at("b.c");
  }));
}

TEST_CASE("a second compiler's file shares the project's target, and loses its flags with its compiler") {
  const Configuration mix{"gcc-12",
                          {{"level", "O2"}, {"target", "host"}, {"lto", "on"}},
                          {{"a.c", {{compiler_option, "clang-19"}, {"level", "O3"}}}}};
  CHECK(describe(mix.of_file("a.c")) == "clang-19 O3 target=host");
  CHECK(spaces().at("gcc-12").settle(mix) == mix);
  CHECK(mix.without({compiler_option, "clang-19", "a.c"}).files.empty());
  CHECK(spaces().at("clang-19").settle(mix).files.empty());
}
