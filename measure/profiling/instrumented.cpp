#include "measure/profiling/instrumented.hpp"

#include <fmt/core.h>

#include "compilers/options/option_table.hpp"
#include "features/execution_counts.hpp"
#include "measure/baseline/own_build.hpp"
#include "measure/progress/part_runner.hpp"
#include "support/files/files.hpp"

namespace autobuild {

std::string build_instrumented(const PreparedProject& project, const Subject& subject, const Words& flags,
                               Seconds deadline, const HotSources& hot) {
  if (is_foreign(project.settings, subject.values)) return "Clang does not build this platform";
  const auto toolchain = std::ranges::find_if(project.baseline.installed, [&](const Toolchain& each) {
    return each.family == Family::clang && each.major == plugin_llvm_version() &&
           std::ranges::all_of(project.baseline.languages,
                               [&](Language language) { return each.compiles(language); });
  });
  if (toolchain == project.baseline.installed.end()) {
    return fmt::format("needs {} {}",
                       project.baseline.languages.contains(Language::fortran) ? "Clang and Flang" : "Clang",
                       plugin_llvm_version());
  }
  const Costs& costs = project.baseline.costs;
  const HotParts parts =
      project.builder->mixes_with_baseline(*toolchain) ? parts_worth_building(project, hot) : HotParts();
  const Seconds building = parts.empty() ? costs.configure + costs.build : hot.build_share * costs.build;
  if (1.5 * (building + 2 * costs.trial_run()) > deadline - now()) return "would take too much of the budget";

  BuildOrder order{subject.slot, &*toolchain, {}, project.workspace->log(subject.slot)};
  if (!subject.values.empty())
    order = own_build(project.settings, *project.workspace, subject.slot, subject.values, deadline - now());
  order.toolchain = &*toolchain;
  order.hot = parts;
  order.recipe.flags.replaces = always_replaced;
  for (const Language language : all_languages) append(order.recipe.flags.compile[language], flags);
  fs::remove(order.log);
  const BuildResult build = project.builder->build({order}, deadline).front();
  if (build.failure.empty()) return "";
  return fmt::format("the build with {} {}; see {}", toolchain->name(), build.failure,
                     fs::proximate(order.log).string());
}

fs::path reports_folder(const PreparedProject& project) { return project.workspace->scratch("execution"); }

RunRecord run_instrumented(const PreparedProject& project, const Subject& subject, Seconds timeout,
                           Words prefix) {
  reset_folder(reports_folder(project));
  prefix.emplace_back("env");
  for (const auto& [name, value] : counting_environment(reports_folder(project)))
    prefix.push_back(name + "=" + value);
  return project.runner->run(subject, timeout, prefix,
                             stop_after_part(project, Sampling::Mode::train, timeout));
}

}  // namespace autobuild
