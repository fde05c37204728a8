#include "tuner/baseline.hpp"

#include <fmt/core.h>

#include "features/symbols.hpp"
#include "project/elf_file.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr Seconds no_limit(1e9);

bool defines_thunks(const fs::path& binary) {
  return std::ranges::any_of(ElfFile(binary).symbols(SHT_SYMTAB), [](const ElfSymbol& symbol) {
    return symbol.entry.st_shndx != SHN_UNDEF && is_own_thunk(symbol.name);
  });
}

}  // namespace

void report_failed_baseline(Session& session, const RunResult& run) {
  session.workspace().require_space();
  constexpr int not_found = 127;
  const std::string advice =
      run.exit.status == not_found
          ? "\nThe build made: " + printable(join(session.builder().baseline_binaries(), ", "))
          : session.confinement().advice(last_words(run));
  const bool sampled =
      session.settings().sample && !(session.stand_in().run.empty() && session.stand_in().inputs.empty());
  throw Failure(fmt::format("the project's own run {}{}\n  $ {}\n{}{}", run.exit.describe(),
                            sampled ? " on the sample; another --sample or --sampler may suit it" : "",
                            run.command, last_words(run), advice));
}

Baseline build_baseline(Session& session, const Budget* budget) {
  // A misnamed compiler is better reported before a long build.
  if (const Words& named = session.settings().compilers; !named.empty()) {
    choose_toolchains(discover_toolchains(session.builder().compiler_folders()), named);
  }
  session.observer().activity("building the baseline");
  // A little past a tiny budget, since only a finished step tells what budget would do.
  const BuildResult build =
      session.build_baseline(budget != nullptr ? std::max(budget->total(), Seconds(30)) : no_limit);
  Baseline baseline{.identity = build.identity,
                    .costs = {.configure = build.configuring, .build = build.building}};
  if (build.timed_out) budget->refuse_unfinished("build", {.build = build.configuring + build.building});
  for (const BuildStep& step : session.builder().baseline_steps()) {
    if (!step.probe) baseline.languages.insert(step.language);
  }
  // Another platform may be written in another language.
  for (const Platform& platform : session.settings().declared.platforms) {
    static const Pattern fortran(R"((?i)fortran|flang|\.f\d*\b)");
    baseline.languages.insert({Language::c, Language::cxx});
    if (fortran.found_in(platform.build)) baseline.languages.insert(Language::fortran);
  }
  session.workspace().activate(baseline_slot);
  baseline.has_thunks = std::ranges::any_of(build.binaries, [&](const std::string& binary) {
    return defines_thunks(session.workspace().tree() / binary);
  });
  baseline.semantics =
      read_semantics(session.builder().baseline_steps(), build.binaries, session.workspace().tree());
  baseline.public_libraries = find_public_libraries(session);
  baseline.installed = discover_toolchains(session.builder().compiler_folders());
  baseline.processor = processor_of(session.workload(), session.scratch("processor"));
  return baseline;
}

void run_baseline(Session& session, Baseline& baseline, const Budget* budget) {
  session.observer().activity("running the baseline");
  const std::optional<Seconds> timeout = session.settings().timeout;
  const Seconds limit =
      timeout.value_or(budget != nullptr ? std::max(budget->left(), Seconds(10)) : no_limit);
  session.warm_up(baseline_slot, limit);
  baseline.run = session.run(baseline_slot, limit);
  baseline.costs.run = baseline.run.exit.elapsed;
  if (baseline.run.exit.timed_out && !timeout) budget->refuse_unfinished("run", baseline.costs);
}

}  // namespace autobuild
