#include "features/extraction.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "tests/machines.hpp"

using namespace autobuild;
using doctest::Approx;

namespace {

const EventCounts intel{{"PAPI_TOT_INS", 1000}, {"PAPI_LD_INS", 300}, {"PAPI_SR_INS", 100},
                        {"PAPI_BR_INS", 200},   {"PAPI_L1_DCM", 7},   {"PAPI_TOT_CYC", 500},
                        {"PAPI_BR_MSP", 10},    {"PAPI_L2_DCM", 3},   {"PAPI_L3_TCM", 1},
                        {"PAPI_TLB_DM", 1},     {"PAPI_DP_OPS", 150}, {"PAPI_SP_OPS", 100}};

const RunRecord plain_run{
    .time = Seconds(1),
    .usage = {.user = Seconds(1.5), .system = Seconds(0.5), .minor_faults = 6000, .peak_kib = 7168},
    .ranks = 1};

}  // namespace

TEST_CASE("every feature has one name, under its source, and some source fills it") {
  Features features;
  add_build_features(features, {.units = {{Language::c, 1}}});
  add_kernel_features(features, plain_run);
  add_counter_features(features, intel, Seconds(1), false);
  add_llvm_features(features, {.totals = {{"instructions", 9},
                                          {"strided", 1},
                                          {"followed_branches", 1},
                                          {"with_trip_count", 1},
                                          {"trips", 1}},
                               .functions = {{"main", "main.c", 1}}});
  add_contrast_features(features, {.totals = {{"instructions", 9}, {"load", 1}, {"branch", 1}}}, Seconds(1),
                        Seconds(2));
  add_sample_features(features, 0.5, {{.hits = 1, .instructions = {"nop"}, .cycles = 1}});
  add_locality_features(features, {.accesses = 100, .first_touches = {0, 0, 1, 2}});
  set_machine_features(features, plain_machine());
  for (const FeatureSpec& spec : feature_schema()) {
    CAPTURE(spec.name);
    CHECK(find_feature(spec.name) == &spec);
    CHECK(spec.name.starts_with(std::string(name_of(spec.source)) + "."));
    CHECK(std::isfinite(features.values.at(std::string(spec.name))));
  }
  CHECK(find_feature("llvm.nonsense") == nullptr);
}

TEST_CASE("a source that saw nothing gives nothing") {
  Features features;
  add_kernel_features(features, {});
  add_counter_features(features, {}, Seconds(1), true);
  add_counter_features(features, {{"PAPI_TOT_INS", 0}, {"PAPI_BR_INS", 5}}, Seconds(1), true);
  add_counter_features(features, {{"PAPI_TOT_INS", 5}}, Seconds(0), true);
  add_llvm_features(features, {});
  CHECK(features.values.empty());
  CHECK(features.simulated.empty());
}

TEST_CASE("build and kernel features") {
  Features features;
  add_build_features(features, {.units = {{Language::c, 2}, {Language::fortran, 1}}, .level = 2});
  add_kernel_features(features, plain_run);
  CHECK(features.values.at("build.fortran_share") == Approx(1.0 / 3));
  CHECK(features.values.at("build.cxx_share") == 0);
  CHECK(features.values.at("build.log_units") == Approx(2));
  CHECK(features.values.at("kernel.busy_processors") == Approx(2));
  CHECK(features.values.at("kernel.system_share") == Approx(0.25));
  CHECK(features.values.at("kernel.log_peak_mib") == Approx(3));
  CHECK(features.values.at("kernel.log_faults_per_ms") == Approx(2));
}

TEST_CASE("counter features are rates") {
  Features features;
  add_counter_features(features, intel, Seconds(250e-9), false);
  CHECK(features.values.at("counters.accesses_per_instruction") == Approx(0.4));
  CHECK(features.values.at("counters.log_l1_misses") == Approx(3));
  CHECK(features.values.at("counters.instructions_per_ns") == Approx(4));
  CHECK(features.values.at("counters.instructions_per_cycle") == Approx(2));
  CHECK(features.values.at("counters.mispredictions_per_branch") == Approx(0.05));
  CHECK(features.values.at("counters.flops_per_instruction") == Approx(0.25));
}

TEST_CASE("Clang's counts are set against those of the project's own build") {
  const ExecutionCounts counts{.totals = {{"instructions", 4000}, {"load", 150}, {"branch", 600}}};
  const Seconds cpu_time(250e-9);
  Features features;
  add_contrast_features(features, counts, cpu_time, 3 * cpu_time);
  CHECK(features.values.size() == 2);
  CHECK(features.values.at("llvm.instructions_per_ns") == Approx(16));
  CHECK(features.values.at("llvm.slowdown") == Approx(3));

  add_counter_features(features, intel, cpu_time, true);
  add_contrast_features(features, counts, cpu_time, 3 * cpu_time);
  CHECK(features.values.at("counters.llvm_instruction_ratio") == Approx(4));
  CHECK(features.values.at("counters.llvm_load_ratio") == Approx(0.5));
  CHECK(features.values.at("counters.llvm_branch_ratio") == Approx(3));
  CHECK(features.simulated.contains("counters.llvm_load_ratio"));
  CHECK_FALSE(features.simulated.contains("llvm.slowdown"));
}

TEST_CASE("a processor that cannot tell loads from stores still gives accesses") {
  Features features;
  add_counter_features(features, {{"PAPI_TOT_INS", 1000}, {"PAPI_L1_DCA", 400}, {"PAPI_L1_DCM", 40}},
                       Seconds(1), false);
  CHECK(features.values.at("counters.accesses_per_instruction") == Approx(0.4));
  CHECK(features.values.at("counters.l1_misses_per_access") == Approx(0.1));
  CHECK_FALSE(features.values.contains("counters.loads_per_instruction"));
}

TEST_CASE("a real count replaces a simulated one, and its mark") {
  Features features;
  add_counter_features(features, {{"PAPI_TOT_INS", 10}, {"PAPI_LD_INS", 3}, {"PAPI_BR_INS", 1}}, {}, true);
  add_counter_features(features, {{"PAPI_TOT_INS", 10}, {"PAPI_BR_INS", 2}}, {}, false);
  CHECK(features.values.at("counters.branches_per_instruction") == Approx(0.2));
  CHECK(features.simulated == std::set<std::string>{"counters.loads_per_instruction"});
}
