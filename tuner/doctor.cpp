#include "tuner/doctor.hpp"

#include <fmt/core.h>

#include "compilers/toolchains/modules.hpp"
#include "compilers/toolchains/probing.hpp"
#include "features/execution_counts.hpp"
#include "profiler/counters/counters.hpp"
#include "project/workspace/confinement.hpp"
#include "selector/model/advisor.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"

namespace autobuild {
namespace {

Finding examine(const Toolchain& toolchain) {
  const bool gcc = toolchain.family == Family::gcc;
  Words has;
  Words packages;
  const auto note = [&](bool present, std::string_view what, std::string_view package) {
    if (present) has.emplace_back(what);
    if (!present && !package.empty())
      packages.push_back(replace_all(std::string(package), "N", std::to_string(toolchain.major)));
  };
  note(true, "c", "");
  note(toolchain.compiles(Language::cxx), "c++", gcc ? "g++-N" : "clang-N");
  note(toolchain.compiles(Language::fortran), "fortran",
       gcc                     ? "gfortran-N"
       : toolchain.major >= 17 ? "flang-N"
                               : "");
  SupportedFlags supported{toolchain, {}, {Language::c}, {}};
  const std::vector rows{*find_row("lto", "on"), *find_row("pgo", "on"), *find_row("polly", "on")};
  probe(supported, rows);
  note(supported.offers(rows[0]), "LTO", gcc ? "" : "lld-N");
  note(supported.offers(rows[1]), "PGO", gcc ? "" : "llvm-N libclang-rt-N-dev");
  note(supported.offers(rows[2]), "Polly", "");
  if (!gcc && toolchain.family != Family::clang) packages.clear();
  return {toolchain.name(), true, fmt::format("{}: {}", toolchain.version, join(has, ", ")),
          packages.empty() ? "" : "for the rest: apt install " + join(packages)};
}

Finding examine_confinement() {
  const TemporaryDirectory project;
  try {
    const Workspace workspace(project.path(), default_workspace_base());
    const ConfinementMethod method = Confinement(workspace, {}, false).policy().method;
    remove_tree(workspace.folder());
    if (method == ConfinementMethod::overlay)
      return {"confinement", true, "mount namespaces, with an overlay on the project"};
    if (method == ConfinementMethod::bind) {
      return {"confinement", true, "mount namespaces, with a copy of the project",
              "with --workspace on a local disk, and Linux 5.11, only the sources are copied"};
    }
    if (method == ConfinementMethod::none)
      return {"confinement", false,
              "neither mount namespaces nor Landlock can be used, and you have accepted that"};
    return {"confinement", true, "Landlock: candidates can write only in their copy of the project",
            "with unprivileged user namespaces, absolute paths work and candidates build side by side"};
  } catch (const std::runtime_error& error) {
    std::error_code ignored;
    fs::remove_all(workspace_folder(project.path(), default_workspace_base()), ignored);
    return {"confinement", false, "neither mount namespaces nor Landlock can be used", error.what()};
  }
}

Finding examine_model(const Processor& processor) {
  try {
    Advisor advisor(default_model());
    advisor.wait_until_loaded();
    const ModelInfo& model = advisor.info();
    const std::string stand_in = model.stand_in_for(processor);
    const bool known = stand_in.empty();
    return {"model", true,
            fmt::format("{}, trained on {}, {} rows for this processor type{}",
                        default_model() == shipped_model() ? "shipped" : default_model().string(),
                        counted(model.programs, "program"), known ? "with" : "without",
                        known ? "" : ", so it goes by " + stand_in),
            known ? "" : "`autobuild collect` and `autobuild train` add some"};
  } catch (const std::runtime_error& error) {
    return {"model", false, error.what(), "apt install libtorch-dev, or run `autobuild train`"};
  }
}

}  // namespace

DoctorReport examine_machine() {
  DoctorReport report{this_processor(), {}};
  std::vector<Finding>& findings = report.findings;
  const std::vector<Toolchain> toolchains = discover_toolchains();
  for (const Toolchain& toolchain : toolchains) findings.push_back(examine(toolchain));
  if (std::ranges::count(toolchains, Family::gcc, &Toolchain::family) == 0)
    findings.push_back({"gcc", false, "", "apt install gcc g++ gfortran"});
  if (const Words modules = compiler_modules(); !modules.empty())
    findings.push_back(
        {"modules", true, printable(join(modules, ", "), 2000), "to try some, name them in \"compilers\""});

  const std::set<std::string> installed =
      toolchains.empty() ? std::set<std::string>() : installed_conditions(toolchains.front());
  for (const auto& [name, fact, package, purpose] : std::initializer_list<std::array<const char*, 4>>{
           {"BOLT", "bolt", "bolt-19", "lays out large programs after the link"},
           {"mimalloc", "libmimalloc", "libmimalloc-dev", "an allocator to try"},
           {"jemalloc", "libjemalloc", "libjemalloc-dev", "an allocator to try"}}) {
    const bool present = installed.contains(fact);
    findings.push_back({name, present, purpose, present ? "" : fmt::format("apt install {}", package)});
  }
  findings.push_back(examine_confinement());

  const TemporaryDirectory scratch;
  const CounterSupport counters = probe_counters({.directory = scratch.path()}, scratch.path() / "counters");
  findings.push_back({"PAPI counters", counters.works, counters.works ? "count" : counters.reason,
                      counters.works ? "" : "tuning works without them"});
  const std::string clang = fmt::format("clang-{}", plugin_llvm_version());
  const bool plugin = std::ranges::count(toolchains, clang, &Toolchain::name) > 0;
  findings.push_back({"LLVM features", plugin, "need " + clang + ", and its Flang for Fortran",
                      plugin ? "" : "apt install " + clang});
  findings.push_back(examine_model(report.processor));

  for (const auto& [program, package, purpose] : std::initializer_list<std::array<const char*, 3>>{
           {"make", "make", "for Make and Autotools projects"},
           {"cmake", "cmake", "for CMake projects"},
           {"meson", "meson", "for Meson projects"},
           {"ninja", "ninja-build", "for Meson, and CMake's Ninja generator"},
           {"mpirun", "openmpi-bin", "for MPI programs"},
           {"valgrind", "valgrind", "for `collect` without hardware counters"}}) {
    const bool present = find_program(program).has_value();
    findings.push_back({program, present, purpose, present ? "" : fmt::format("apt install {}", package)});
  }
  return report;
}

}  // namespace autobuild
