
#include <doctest/doctest.h>

#include <cmath>
#include <cstdio>

#include "features/extraction.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"

using namespace autobuild;
using doctest::Approx;

namespace {

std::string versioned(const std::string& tool) { return tool + "-" + std::to_string(plugin_llvm_version()); }

doctest::skip needs(const std::string& tool) {
  const bool missing = !find_program(versioned(tool));
  if (missing) std::fprintf(stderr, "skipping a test that needs %s\n", versioned(tool).c_str());
  return doctest::skip(missing);
}

struct Program {
  TemporaryDirectory folder;
  ExecutionCounts counts;
  Features features;

  void write(const std::string& name, const std::string& text) const {
    write_file(folder.path() / name, text);
  }

  void compile(const std::string& tool, const std::string& arguments) const {
    Words argv{versioned(tool), "-Werror"};
    if (tool.starts_with("clang")) argv.emplace_back("-fverify-intermediate-code");
    append(argv, counting_flags());
    append(argv, split(arguments));
    const Captured result = capture({.argv = argv, .directory = folder.path()});
    REQUIRE_MESSAGE(result.exit.ok(), result.text);
  }

  void run(const std::string& command = "./a.out") {
    const fs::path reports = folder.path() / "counts";
    reset_folder(reports);
    const Captured result = capture(
        {.argv = shell(command), .directory = folder.path(), .environment = counting_environment(reports)});
    REQUIRE_MESSAGE(result.exit.ok(), result.text);
    counts = read_execution_counts(reports);
    features = {};
    add_llvm_features(features, counts);
  }

  // Runs `statement` for i in 0 ... 998, a hundred times over.
  void run_loop(const std::string& statement) {
    write("loop.c", R"(
      #include <math.h>
      #include <stdlib.h>
      double a[8000], b[8000], sum;
      int order[8000];
      void* volatile kept;
      __attribute__((noinline)) void kernel(int n) { for (int i = 0; i < n; ++i) { )" +
                        statement + R"( } }
      int main(int argc, char** argv) { for (int r = 0; r < 100; ++r) kernel(998 + argc); })");
    compile("clang", "loop.c -lm");
    run();
  }

  double total(const std::string& name) const {
    return counts.totals.contains(name) ? counts.totals.at(name) : 0;
  }
  double feature(const std::string& name) const { return features.values.at("llvm." + name); }
};

constexpr double trips = 99900;

}  // namespace

TEST_CASE_FIXTURE(Program, "a streaming loop is counted exactly" * needs("clang")) {
  run_loop("a[i] = a[i] * 3 + b[i];");
  CHECK(total("load") == 2 * trips);
  CHECK(total("store") == trips);
  CHECK(total("float") == 2 * trips);
  CHECK(total("calls") == 100);
  CHECK(feature("unit_stride_share") == 1);
  CHECK(feature("vectorisable_share") > 0.99);
  CHECK(feature("branch_bias") > 0.99);
  CHECK(feature("loop_depth") == Approx(1).epsilon(0.01));
  CHECK(feature("log_trip_count") == Approx(std::log2(1000)).epsilon(0.01));
  CHECK(total("hot_code") == 8);
  CHECK(counts.functions.at(0).name == "kernel");
  CHECK(counts.functions.at(0).file == "loop.c");
  CHECK(counts.functions.at(0).share > 0.99);
}

TEST_CASE_FIXTURE(Program, "strides are told apart" * needs("clang")) {
  run_loop("a[8 * i] = b[order[i]];");
  for (const char* kind : {"unit_stride", "strided", "irregular"}) CHECK(total(kind) == trips);
}

TEST_CASE_FIXTURE(Program, "a recurrence does not vectorise, and a sum only if reordered" * needs("clang")) {
  run_loop("a[i + 1] = a[i] / b[i];");
  CHECK(feature("vectorisable_share") == 0);
  CHECK(feature("float_reduction_share") == 0);
  CHECK(total("divides") == trips);
  run_loop("sum += a[i];");
  CHECK(feature("vectorisable_share") == 0);
  CHECK(feature("float_reduction_share") > 0.99);
}

TEST_CASE_FIXTURE(Program, "a loop that does not vectorise says why" * needs("clang")) {
  const std::map<std::string, std::string> reasons{{"a[i] = rand();", "call"},
                                                   {"if (order[i]) break; a[i] = 1;", "control"},
                                                   {"sum = sum * a[i] + 1;", "recurrence"},
                                                   {"a[order[i]] += 1;", "memory"}};
  for (const auto& [statement, reason] : reasons) {
    run_loop(statement);
    CHECK_MESSAGE(feature("scalar_" + reason + "_share") > 0.99, statement);
  }
}

TEST_CASE_FIXTURE(Program, "a nest that walks across its rows is seen" * needs("clang")) {
  run_loop("for (int j = 0; j < n - 993; ++j) a[1000 * j + i] = b[j];");
  CHECK(total("crosswise") == 6 * trips);
  CHECK(feature("regular_nest_share") > 0.8);
  run_loop("for (int j = 0; j < n - 993; ++j) a[1000 * j + 2 * i] = b[order[j]];");
  CHECK(total("crosswise") == 0);
  CHECK(feature("regular_nest_share") == 0);
}

TEST_CASE_FIXTURE(Program, "short loops, bytes, choices and recursion are seen" * needs("clang")) {
  run_loop("a[i] = b[i];");
  for (const char* kind : {"short_loop", "narrow", "select", "recursive_calls"}) CHECK(total(kind) == 0);
  run_loop("for (int j = 0; j < 20; ++j) ((char*)order)[i + j] += j;");
  CHECK(feature("short_loop_share") > 0.9);
  CHECK(total("narrow") == 2 * 20 * trips);
  run_loop("a[i] = order[i] ? 2.5 : 7;");
  CHECK(total("select") == trips);
  run_loop("if (n == 999) kernel(1); sum += 1;");
  CHECK(total("recursive_calls") == trips);
}

TEST_CASE_FIXTURE(Program, "library calls and even branches" * needs("clang")) {
  run_loop("if (i & 1) a[i] = exp(b[i]); else free(kept = malloc(8));");
  CHECK(total("math_calls") == 49900);
  CHECK(total("allocations") == 50000);
  CHECK(total("library_calls") == 149900);
  CHECK(feature("branch_bias") == Approx(0.75).epsilon(0.01));
}

TEST_CASE_FIXTURE(Program,
                  "calls are followed into shared libraries and summed over processes" * needs("clang")) {
  write("step.c", R"(
    int step(int x) {
      static volatile int seen;
      switch (x % 4) { case 0: return seen; case 1: seen = 1; return 0; case 2: seen += 2; }
      return 0;
    })");
  write("main.c", R"(
    int step(int);
    int (*volatile pointer)(int) = step;
    int main(void) { for (int i = 0; i < 1000; ++i) step(i), pointer(i); })");
  compile("clang", "-shared -fPIC step.c -o libstep.so -Wl,--no-undefined");
  compile("clang", "-c main.c");
  compile("clang", "main.o ./libstep.so");
  run("./a.out & ./a.out; wait");
  CHECK(total("cross_file_calls") == 2000);
  CHECK(total("indirect_calls") == 2000);
  CHECK(total("library_calls") == 0);
  CHECK(total("switches") == 4000);
  CHECK(counts.functions.at(0).file == "step.c");
  CHECK(feature("hottest_file_share") == Approx(counts.functions.at(0).share));
}

TEST_CASE_FIXTURE(Program, "threads lose no counts, and a fork repeats none" * needs("clang")) {
  write("main.c", R"(
    #include <sys/wait.h>
    #include <unistd.h>
    volatile double x = 3;
    int main(void) {
      #pragma omp parallel for num_threads(4)
      for (int i = 0; i < 4000000; ++i) { volatile double y = 1 / x; }
      if (fork() != 0) wait(0);
    })");
  compile("clang", "-fopenmp main.c");
  run();
  CHECK(total("divides") == 4000000);
}

TEST_CASE_FIXTURE(Program, "C++ exceptions, destructors and names" * needs("clang++")) {
  write("main.cpp", R"(
    volatile double x = 3;
    namespace grid { [[gnu::noinline]] void relax(int n) { while (n--) x = 1 / x; throw n; } }
    struct Last { ~Last() { try { grid::relax(500); } catch (int) {} } } last;
    int main() { try { grid::relax(1000); } catch (int) { return 0; } return 1; })");
  for (const std::string flags : {"", "-O0", "-g -static", "-flto -fuse-ld=lld"}) {
    CAPTURE(flags);
    compile("clang++", "main.cpp " + flags);
    run();
    CHECK(total("divides") == 1500);
    CHECK(counts.functions.at(0).name == "grid::relax(int)");
  }
}

TEST_CASE_FIXTURE(Program, "unusual control flow and names that the runtime also uses" * needs("clang")) {
  write("main.c", R"(
    static volatile int mmap, threads;
    static int resolved(int n) { volatile int cells[n]; return cells[0] = 0; }
    static int (*resolve(void))(int) { return resolved; }
    int chosen(int) __attribute__((ifunc("resolve")));
    __attribute__((noinline)) int dispatch(int n) {
      static void* volatile labels[] = {&&even, &&odd, &&done};
      even: ++mmap;
      odd: ++threads;
      goto *labels[--n > 0 ? n & 1 : 2];
      done:; __attribute__((musttail)) return chosen(threads);
    }
    int main(void) { return dispatch(1000); })");
  compile("clang", "-g -fshort-wchar main.c");
  run();
  CHECK(total("switches") == 1000);
}

TEST_CASE_FIXTURE(Program, "Fortran keeps its loops, strides and names" * needs("flang-new")) {
  write("plate.f90", R"(
    module plate
    contains
      subroutine transposed(a, b, n)
        integer :: n, i, j
        real(8) :: a(7, n), b(n, 7)
        do j = 1, n
          do i = 1, 7
            a(i, j) = b(j, i) * 2
          end do
        end do
      end subroutine
    end module)");
  write("main.f90", R"(
    use plate
    real(8) :: a(7, 1000), b(1000, 7) = 1
    do k = 1, 10
      call transposed(a, b, 1000)
    end do
    if (a(7, 1000) /= 2) error stop
    stop
    end)");
  compile("flang-new", "-g plate.f90 main.f90");
  run();
  CHECK(total("unit_stride") == 70000);
  CHECK(total("strided") == 70000);
  CHECK(total("cross_file_calls") == 10);
  CHECK(feature("log_trip_count") == Approx(3).epsilon(0.01));
  CHECK(feature("loop_depth") > 1.8);
  CHECK(feature("vectorisable_share") > 0.8);
  CHECK(counts.functions.at(0).name == "plate::transposed");
  CHECK(counts.functions.at(0).file == "plate.f90");
}

TEST_CASE_FIXTURE(Program, "a report that was cut short is left out") {
  const std::string report = "file a.c\nfunction f\nblock 10 0 instructions=3 load=1\n";
  write("cut", report);
  CHECK(read_execution_counts(folder.path()).totals.empty());
  write("whole", report + "end\n");
  CHECK(read_execution_counts(folder.path()).totals.at("instructions") == 30);
}
