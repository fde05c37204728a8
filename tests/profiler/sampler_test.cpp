#include <doctest/doctest.h>

#include "profiler/pc_sampler/counter_names.hpp"
#include "profiler/pc_sampler/entry_patch.hpp"
#include "profiler/pc_sampler/pc_samples.hpp"
#include "profiler/pc_sampler/x86_decoding.hpp"
#include "profiler/run/workload.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"

using namespace autobuild;

namespace {

#ifdef __x86_64__
constexpr bool counts_no_calls = false;
#else
constexpr bool counts_no_calls = true;
#endif

// Each step calls `work` from two threads, and `tiny` very often. It prints into a buffer that it never
// fills. Given 0 steps, it never ends.
constexpr const char* stepping_source = R"(
#include <stdio.h>
#include <stdlib.h>
volatile unsigned sink;
__attribute__((noinline)) void tiny(unsigned x) { sink += x; sink ^= x << 3; sink += sink / 7; sink *= 5; }
__attribute__((noinline)) unsigned work(unsigned x) {
  if (x == 77777) return 0;
  for (int i = 0; i < 300000; i++) { x = x * 5 + (x >> 7) % 11; __asm__ volatile("" : "+r"(x)); }
  return x;
}
int main(int argc, char** argv) {
  for (int step = 1; step != atoi(argv[1]) + 1 || step == 1; step++) {
    unsigned sum = 0;
#pragma omp parallel for num_threads(2) reduction(+ : sum)
    for (int half = 0; half < 2; half++) sum += work(step + half);
    for (int i = 0; i < 20000; i++) tiny(i);
    if (step % 2) printf("%u\n", sum); else puts("even");
  }
})";

struct SteppingProgram {
  explicit SteppingProgram(const Words& flags = {}) {
    write_file(folder.path() / "main.c", stepping_source);
    Words argv{"gcc", "-O2", "-fopenmp", "main.c", "-o", "app"};
    append(argv, flags);
    REQUIRE(capture({.argv = argv, .directory = folder.path()}).exit.ok());
  }
  RunRecord run(const std::string& command, Sampling sampling, const std::string& launcher = "") const {
    sampling.tree = fs::canonical(folder.path());
    return run_workload({{.command = command,
                          .launcher = launcher,
                          .directory = folder.path(),
                          .environment = {{"OMP_WAIT_POLICY", "passive"}},
                          .timeout = Seconds(120)},
                         {},
                         folder.path() / "run",
                         sampling});
  }
  TemporaryDirectory folder;
};

SampledProcess counting_process(const RunRecord& run) {
  std::vector<SampledProcess> processes = read_sampled_processes(run.samples);
  std::erase_if(processes, [](const SampledProcess& each) { return each.calls.empty(); });
  REQUIRE(processes.size() == 1);
  return processes[0];
}

}  // namespace

TEST_CASE("a survey counts calls and buffered output exactly, and changes no result" *
          doctest::skip(counts_no_calls)) {
  for (const Words& flags : {Words{}, {"-no-pie", "-Wl,-z,now", "-fcf-protection", "-D_FORTIFY_SOURCE=2"}}) {
    const SteppingProgram program(flags);
    const std::string expected = read_file(program.run("./app 60", {}).output);
    const RunRecord run = program.run("./app 60", {.mode = Sampling::Mode::survey});
    CHECK(read_file(run.output) == expected);
    const SampledProcess process = counting_process(run);
    CHECK(process.calls.at("work").total == 120);
    CHECK(process.calls.at(output_counter).total == 60);
    CHECK(process.calls.at("@parallel").total == 60);
    CHECK_FALSE(process.calls.contains("tiny"));
  }
}

TEST_CASE("a run stops at its point, with all that its script or its other ranks would still do" *
          doctest::skip(counts_no_calls)) {
  const SteppingProgram program;
  const std::string two_ranks = R"(sh -c 'PMI_RANK=0 "$@" & PMI_RANK=1 "$@"; wait' sh)";
  for (const auto& [rank, launcher] : {std::pair(0, std::string()), {1, two_ranks}}) {
    const RunRecord run =
        program.run("./app 0; sleep 1000", {Sampling::Mode::stop, rank, 1e9, {{"work", {10, 40}}}}, launcher);
    CHECK(run.stopped);
    CHECK(run.exit.ok());
    const SampledProcess process = counting_process(run);
    CHECK(process.rank == rank);
    REQUIRE(process.calls.at("work").passages.size() == 2);
    CHECK(process.calls.at("work").passages[1].calls == 40);
    for (const fs::path& entry : list_folder("/proc")) {
      std::error_code no_process;
      CHECK(fs::read_symlink(entry / "exe", no_process) != fs::canonical(program.folder.path()) / "app");
    }
  }
}

TEST_CASE("an instrumented program that is stopped still writes its counts" *
          doctest::skip(counts_no_calls)) {
  const SteppingProgram program({"-fprofile-generate"});
  CHECK(program.run("./app 0", {Sampling::Mode::train, 0, 1e9, {{output_counter, {20}}}}).stopped);
  CHECK(std::ranges::count(list_folder(program.folder.path()), ".gcda", &fs::path::extension) == 1);
}

TEST_CASE("every instruction that is decoded has the length that objdump gives it" *
          doctest::skip(counts_no_calls)) {
  const TemporaryDirectory folder;
  write_file(folder.path() / "main.c", stepping_source);
  REQUIRE(
      capture({.argv = split("gcc -O2 -static main.c -lm -o app"), .directory = folder.path()}).exit.ok());
  // The C library has versions of its functions for every instruction set.
  const Words lines =
      split(capture({.argv = {"objdump", "-d", "--insn-width=15", folder.path() / "app"}}).text, "\n");
  size_t all = 0;
  size_t decoded = 0;
  for (const std::string& line : lines) {
    const Words columns = split(line, "\t");
    if (columns.size() != 3) continue;
    std::string code;
    for (const std::string& byte : split(columns[1])) code += static_cast<char>(std::stoi(byte, nullptr, 16));
    ++all;
    const std::optional<Instruction> found =
        decode_instruction(code + std::string(longest_instruction, '\x90'));
    if (!found) continue;
    ++decoded;
    const bool is_relative = contains(columns[2], "(%rip)") || columns[2].starts_with('j');
    if (found->size != code.size() || (found->relative_at != 0) != is_relative ||
        matches_any(columns[2], "call* jmp* ret*"))
      FAIL(line);
  }
  CHECK(decoded > all * 2 / 3);
}

TEST_CASE("a function that may jump back into its first instructions is not patched") {
  // xor eax, eax; add eax, 1; cmp eax, edi; and then a short jump, before enough padding.
  const auto stub_with_jump = [](char distance) {
    return entry_stub(std::string("\x31\xC0\x83\xC0\x01\x39\xF8\x75") + distance + std::string(30, '\x90'),
                      0x1000, 0x9000, 0);
  };
  CHECK_FALSE(stub_with_jump(-7));
  CHECK(stub_with_jump(-4).value().size() <= stub_size);
}

TEST_CASE("builds by different compilers give a function the same counter") {
  CHECK(own_counter_name("_QMgridPstep") == own_counter_name("__grid_MOD_step"));
  CHECK(own_counter_name("solve.constprop.0") == "solve");
  CHECK(own_counter_name("solve.part.0").empty());
  CHECK(library_counter_name("puts", "/lib/libc.so.6") ==
        library_counter_name("__printf_chk", "/lib/libc.so.6"));
  CHECK(library_counter_name("memcpy", "/lib/libc.so.6").empty());
  CHECK(library_counter_name("exp", "/lib/libm.so.6").empty());
  CHECK(library_counter_name("MPI_Allreduce", "/lib/libmpi.so") == "MPI_Allreduce");
}

TEST_CASE("a program that handles SIGURG gets its own signals and no tick, and is still sampled") {
  const SteppingProgram program;
  write_file(program.folder.path() / "urgent.c", R"(
#include <signal.h>
#include <stdio.h>
#include <time.h>
volatile sig_atomic_t received;
void count(int number) { received += number == SIGURG; }
int main(int argc, char** argv) {
  struct sigaction action = {.sa_handler = count}, old;
  if (argc > 1) signal(SIGURG, count); else sigaction(SIGURG, &action, 0);
  sigaction(SIGURG, 0, &old);
  while (clock() < CLOCKS_PER_SEC / 5) for (volatile int i = 0; i < 100000; i++) {}
  raise(SIGURG);
  printf("%d %d", received, old.sa_handler == count);
})");
  REQUIRE(capture({.argv = shell(
                       "gcc urgent.c -o gnu && gcc -std=c99 -D_POSIX_C_SOURCE=200809 urgent.c -o strict"),
                   .directory = program.folder.path()})
              .exit.ok());
  for (const char* command : {"./gnu", "./gnu signal", "./strict signal"}) {
    const RunRecord run = program.run(command, {.mode = Sampling::Mode::samples});
    CHECK(read_file(run.output) == "1 1");
    size_t samples = 0;
    for (const SampledProcess& process : read_sampled_processes(run.samples))
      samples += process.samples.size();
    CHECK(samples > 10);
  }
}
