#pragma once

// Invented programs whose best configuration is known.

#include <cmath>
#include <functional>
#include <random>

#include "datasets/store.hpp"

namespace autobuild::synthetic {

inline const Configuration a{"gcc-12", {{"level", "O2"}}};
inline const Configuration b{"gcc-12", {{"level", "O3"}}};

inline const Processor zen{.vendor = "amd", .family = 25, .model = 1, .isa = {"avx2"}, .cores = 2};
inline const Processor xeon{
    .vendor = "intel", .family = 6, .model = 143, .isa = {"avx2", "avx512f"}, .cores = 8};

inline std::vector<Configuration> configurations() {
  std::vector<Configuration> all;
  for (unsigned bits = 0; bits < 32; ++bits) {
    Configuration configuration{(bits & 1U) != 0 ? "clang-19" : "gcc-12",
                                {{"level", (bits & 2U) != 0 ? "O3" : "O2"}}};
    if ((bits & 4U) != 0) configuration.options["target"] = "host";
    if ((bits & 8U) != 0) configuration.options["lto"] = "on";
    if ((bits & 16U) != 0) configuration.options["pgo"] = "on";
    all.push_back(configuration);
  }
  return all;
}

// The logarithm of the true speed-up.
using Truth = std::function<double(const Features&, const Configuration&)>;

inline double same_for_all(const Features& /*features*/, const Configuration& configuration) {
  return 0.1 * configuration.has("target") + 0.05 * configuration.has("pgo");
}

// Clang wins where "llvm.planted" is high, and GCC where it is low.
inline double planted_winner(const Features& features, const Configuration& configuration) {
  const bool suits = (features.values.at("llvm.planted") > 0.5) == (configuration.family() == Family::clang);
  return same_for_all(features, configuration) + 0.3 * suits;
}

// Features lie between 0 and 1. "counters.echo" roughly follows "llvm.planted", and the others mean nothing.
// Each program also has tastes of its own that no feature shows, and timings are 3% off.
inline std::vector<ProgramRecord> records(int count, const Truth& truth, const Processor& processor = zen) {
  std::mt19937 random(1);
  std::uniform_real_distribution uniform;
  std::normal_distribution noise(0.0, 0.03);
  std::vector<ProgramRecord> all;
  for (int i = 0; i < count; ++i) {
    ProgramRecord record{.program = "program" + std::to_string(i), .processor = processor};
    auto& values = record.features.values;
    for (const std::string source : {"build", "kernel", "counters", "llvm"}) {
      for (int n = 0; n < 10; ++n) values[source + ".noise" + std::to_string(n)] = uniform(random);
    }
    values["llvm.planted"] = uniform(random);
    values["counters.echo"] = 0.6 * values["llvm.planted"] + 0.4 * uniform(random);
    std::map<std::string, double> tastes;
    for (const Configuration& configuration : configurations()) {
      double gain = truth(record.features, configuration) + noise(random);
      for (const auto& [column, one] : encode(configuration))
        gain += tastes.emplace(column, noise(random)).first->second;
      record.measurements.push_back({.configuration = configuration, .speedup = std::exp(gain), .runs = 3});
    }
    all.push_back(record);
  }
  return all;
}

inline fs::path store(const fs::path& dataset, const std::vector<ProgramRecord>& records) {
  for (const ProgramRecord& record : records) store_record(dataset, record);
  return dataset;
}

}  // namespace autobuild::synthetic
