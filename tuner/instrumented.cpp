#include "tuner/instrumented.hpp"

#include <fmt/core.h>

#include "compilers/option_table.hpp"
#include "features/execution_counts.hpp"
#include "support/files.hpp"
#include "tuner/own_build.hpp"

namespace autobuild {

std::string build_instrumented(Session& session, const Baseline& baseline, const Subject& subject,
                               const Words& flags, Seconds deadline) {
  if (is_foreign(session.settings(), subject.values)) return "Clang does not build this platform";
  const auto toolchain = std::ranges::find_if(baseline.installed, [&](const Toolchain& each) {
    return each.family == Family::clang && each.major == plugin_llvm_version() &&
           std::ranges::all_of(baseline.languages,
                               [&](Language language) { return each.compiles(language); });
  });
  if (toolchain == baseline.installed.end()) {
    return fmt::format("needs {} {}",
                       baseline.languages.contains(Language::fortran) ? "Clang and Flang" : "Clang",
                       plugin_llvm_version());
  }
  const Costs& costs = baseline.costs;
  if (1.5 * (costs.configure + costs.build + 2 * costs.run) > deadline - now())
    return "would take too much of the budget";

  BuildOrder order{subject.slot, &*toolchain, {}, session.log(subject.slot)};
  if (!subject.values.empty()) order = own_build(session, subject.slot, subject.values, deadline - now());
  order.toolchain = &*toolchain;
  order.recipe.flags.replaces = always_replaced;
  for (const Language language : all_languages) append(order.recipe.flags.compile[language], flags);
  fs::remove(order.log);
  const BuildResult build = session.build({order}, deadline).front();
  if (build.failure.empty()) return "";
  session.workspace().activate(baseline_slot);
  return fmt::format("the build with {} {}; see {}", toolchain->name(), build.failure,
                     fs::proximate(order.log).string());
}

fs::path reports_folder(const Session& session) { return session.scratch("execution"); }

RunResult run_instrumented(Session& session, const Subject& subject, Seconds timeout, Words prefix) {
  reset_folder(reports_folder(session));
  prefix.emplace_back("env");
  for (const auto& [name, value] : counting_environment(reports_folder(session)))
    prefix.push_back(name + "=" + value);
  RunResult run = session.run(subject, timeout, prefix);
  session.workspace().activate(baseline_slot);
  return run;
}

}  // namespace autobuild
