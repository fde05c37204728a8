
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "features/extraction.hpp"
#include "profiler/run/workload.hpp"
#include "support/files/files.hpp"

using namespace autobuild;

namespace {

const std::string listing = R"(
0000000000001000 <earlier>:
    1000:      	retq
0000000000001100 <kernel>:
    1100:      	xorl	%eax, %eax
    1102:      	addpd	0xe00(%rip), %xmm0       # 0x2008 <table>
    110a:      	callq	0x1000 <earlier>
    110f:      	jne	0x1102 <kernel+0x2>
    1111:      	pushq	%rax
    1112:      	jl	0x1100 <kernel>
    1114:      	jmp	0x1000 <earlier>
)";

struct Sampled {
  TemporaryDirectory folder;
  fs::path binary = fs::canonical(folder.path()) / "a b";
  PcSamples samples;

  void run(const std::string& statement, const std::string& rounds) {
    write_file(folder.path() / "main.c", R"(
      #include <string.h>
      float a[2048], b[2048], sum = 1;
      char text[100000];
      __attribute__((noipa)) void kernel(int n) { for (int i = 0; i < 8 * n; ++i) )" +
                                             statement + R"( }
      int main() { for (int r = 0; r < )" + rounds +
                                             "; ++r) kernel(256); }");
    REQUIRE(
        capture({.argv = {"gcc", "-O3", "-fno-builtin", "main.c", "-o", binary}, .directory = folder.path()})
            .exit.ok());
    const Workload workload{.command = shell_quote(binary), .directory = folder.path()};
    samples = samples_of(read_sampled_processes(
        run_workload({workload, {}, folder.path() / "run", {Sampling::Mode::samples}}).samples));
  }

  std::map<std::string, double> features() const {
    Features found;
    add_sample_features(found, 0, analyse_hot_loops(binary, samples.at(binary), folder.path()));
    return found.values;
  }
};

}  // namespace

TEST_CASE("a hit belongs to the innermost loop around it, and a tail call is no loop") {
  const std::vector<HotLoop> loops =
      find_hot_loops(listing, {{0x1100, 1}, {0x110a, 3}, {0x1111, 1}, {0x1114, 9}});
  REQUIRE(loops.size() == 2);
  CHECK(loops[0].hits == 3);
  CHECK(loops[0].instructions == Words{"addpd\t0xe00(%rip), %xmm0", "jne\ttop"});
  CHECK(loops[0].vector_share() == 0.5);
  CHECK(loops[1].hits == 2);
  CHECK(loops[1].vector_share() == 0.2);
}

TEST_CASE("whichever lines a listing has, no hit is counted twice") {
  CHECK(rc::check([] {
    const Words lines = *rc::gen::container<Words>(rc::gen::elementOf(split(listing, "\n")));
    const Hits hits =
        *rc::gen::container<Hits>(rc::gen::inRange<uint64_t>(0x1000, 0x1200), rc::gen::inRange(1, 9));
    int counted = 0;
    for (const HotLoop& loop : find_hot_loops(join(lines, "\n"), hits)) counted += loop.hits;
    RC_ASSERT(counted <= total_of(hits));
  }));
}

TEST_CASE_FIXTURE(Sampled, "a chain of dependent operations waits, and a vector loop does not") {
  run("sum = sum * sum * 0.5F + 0.5F;", "30000");
  const auto chain = features();
  run("a[i] += b[i];", "1000000");
  const auto vector = features();
  CHECK(chain.at("samples.loop_vector_share") == 0);
  CHECK(vector.at("samples.loop_vector_share") > 0.1);
  CHECK(chain.at("samples.loop_wait_share") > vector.at("samples.loop_wait_share") + 0.2);
  CHECK(chain.at("samples.loop_ipc") < vector.at("samples.loop_ipc"));
}

TEST_CASE_FIXTURE(Sampled, "time in a library is not the program's") {
  run("memset(text, i, sizeof text);", "60");
  const int own = total_of(samples[binary]);
  int all = 0;
  for (const auto& [file, hits] : samples) all += total_of(hits);
  CHECK(all > 3 * own);
}

TEST_CASE("a function's code is described by the loops in which its time goes") {
  const std::string code = R"(0000000000001100 <scale>:
    1100:       callq 0x1040 <exp@plt>
    1105:       vfmadd213pd (%rdi), %ymm1, %ymm0
    110a:       jne 0x1105 <scale+0x5>
    110c:       mulsd %xmm1, %xmm0
    1110:       jne 0x110c <scale+0xc>
    1112:       jmp 0x1200 <finish>)";
  const FunctionCode vectorised = describe_function_code(code, {{0x1105, 90}, {0x110c, 10}});
  CHECK(vectorised.vector_bits == 256);
  CHECK(vectorised.fuses);
  CHECK(vectorised.callees == Words{"exp", "finish"});
  CHECK(describe_function_code(code, {{0x1105, 10}, {0x110c, 90}}).vector_bits == 0);
}
