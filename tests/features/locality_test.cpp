#include <doctest/doctest.h>

#include "features/costs.hpp"
#include "features/execution_counts.hpp"
#include "support/files/files.hpp"
#include "tests/machines.hpp"

using namespace autobuild;

namespace {

// `sweep`, in a file of its own, reads one word of each of so many lines, `step` lines apart.
Locality locality_of(const std::string& body) {
  const TemporaryDirectory folder;
  write_file(folder.path() / "sweep.c",
             "void sweep(volatile char* a, long lines, long step) { for (long i = 0; i < lines; ++i) a[i * "
             "step % lines * 64]; }");
  write_file(folder.path() / "main.c",
             "void sweep(volatile char*, long, long); char a[1 << 24]; _Atomic int n; int main(void) {\n" +
                 body + "\n}");
  fs::create_directory(folder.path() / "reports");
  const std::string compile = "clang-" + std::to_string(plugin_llvm_version()) +
                              " -fverify-intermediate-code -g -fopenmp " + shell_join(reuse_flags());
  const Captured result = capture({.argv = shell(compile + " main.c sweep.c && ./a.out"),
                                   .directory = folder.path(),
                                   .environment = counting_environment(folder.path() / "reports")});
  REQUIRE_MESSAGE(result.exit.ok(), result.text);
  return read_locality(folder.path() / "reports");
}

}  // namespace

TEST_CASE("one profile gives the miss ratio for any cache") {
  // Half of the accesses come back after 256 KiB, in order, and half after 8 MiB, out of order.
  const Locality locality = locality_of(
      "for (int i = 0; i < 320; ++i) sweep(a, 4096, 1); for (int i = 0; i < 10; ++i) sweep(a + (1 << 23), "
      "131072, 7919);");
  CHECK(locality.accesses == 2 * 320 * 4096);
  CHECK(locality.miss_ratio(200 << 10) == doctest::Approx(1).epsilon(0.01));
  CHECK(locality.miss_ratio(300 << 10) == doctest::Approx(0.5).epsilon(0.01));
  CHECK(locality.miss_ratio(7 << 20) == doctest::Approx(0.5).epsilon(0.01));
  CHECK(locality.miss_ratio(10 << 20) == doctest::Approx(0.05).epsilon(0.01));
  CHECK(locality.footprint() == doctest::Approx(0x1p23 + 0x1p18).epsilon(0.01));
  CHECK(locality.misses(0).streaming / locality.accesses == doctest::Approx(0.5).epsilon(0.02));
}

TEST_CASE("arrays that begin at the same offset in their pages are all seen to stream") {
  const Locality locality = locality_of(
      "for (long i = 0; i < 1 << 21; i += 8) for (long k = 0; k < 8; ++k) ((volatile char*)a)[(k << 21) + "
      "i];");
  CHECK(locality.first_touches.streaming > 0.9 * locality.first_touches.count());
}

TEST_CASE("each thread has its own distances, and its atomics and barriers are counted") {
  const Locality locality = locality_of(
      "#pragma omp parallel num_threads(2)\nfor (int i = 0, own = n++; i < 100; ++i) { sweep(a + (own << "
      "22), 4096, 1); ++n;\n#pragma omp barrier\n}");
  CHECK(locality.miss_ratio(300 << 10) < 0.02);
  CHECK(locality.atomics == 202);
  CHECK(locality.barriers == 101);
}

TEST_CASE("a program that touches no memory misses nothing") { CHECK(locality_of("").miss_ratio(4096) == 0); }

TEST_CASE("a walk along links is chained, and a gather is not") {
  const std::string links =
      "static long next[1 << 20]; for (long i = 0; i < 1 << 17; ++i) next[8 * i] = 8 * ((i + 7919) % (1 << "
      "17)); long at = 0;";
  const Reuses walk =
      locality_of(links + "for (int i = 0; i < 1 << 20; ++i) at = next[at]; n = at;").misses(1 << 20);
  CHECK(walk.chained == doctest::Approx(1 << 20).epsilon(0.02));
  const Reuses gather =
      locality_of(links + "for (long i = 0; i < 1 << 20; ++i) at += next[i * 7919 * 8 % (1 << 20)]; n = at;")
          .misses(1 << 20);
  CHECK((gather.chained == 0 && gather.scattered > 1e6));
}

TEST_CASE("what bounds a run") {
  const auto bound = [](const ResourceUsage& usage, const Locality& locality) {
    return bound_of({.time = Seconds(1), .usage = usage}, locality, plain_machine()).name;
  };
  const ResourceUsage busy{.user = Seconds(1)};
  CHECK(bound(busy, {.instructions = 2e9, .accesses = 5e8, .reuses = {{0, 1024, 5e8, 0}}}) == "compute");
  CHECK(bound(busy, {.instructions = 4e8, .accesses = 2e8, .reuses = {{1e8, 1e8, 0, 1.2e8}}}) == "bandwidth");
  CHECK(bound(busy, {.instructions = 4e7, .accesses = 1e7, .reuses = {{1e8, 1e8, 0, 0, 1e7}}}) == "latency");
  // The same scattered loads, beside instructions that leave room for them to overlap badly, and that do not.
  const auto latency_beside = [&](double instructions) {
    return bound_of({.time = Seconds(1), .usage = busy},
                    {.instructions = instructions, .accesses = 1e8, .reuses = {{1e8, 1e8, 2e7}}},
                    plain_machine())
        .shares.at("latency");
  };
  CHECK(latency_beside(1e9) == doctest::Approx(2 * latency_beside(1e11)));
  CHECK(bound({.user = Seconds(2)}, {.instructions = 4e7, .accesses = 1e7, .barriers = 4e6}) ==
        "synchronisation");
  CHECK(bound({.user = Seconds(0.2), .voluntary_switches = 9000}, {}) == "synchronisation");
  CHECK(bound({.user = Seconds(0.2), .involuntary_switches = 200}, {}) == "compute");
  CHECK(bound({.user = Seconds(0.2), .blocks_read = 700000}, {}) == "io");
  CHECK(bound({.user = Seconds(0.2), .system = Seconds(0.8), .bytes_read = 1000000, .file_calls = 1000000},
              {}) == "io");
}
