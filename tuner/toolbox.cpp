#include "tuner/toolbox.hpp"

#include <fmt/core.h>

#include "compilers/target.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace autobuild {
namespace {

// Compilers are asked where the workload runs, which behind a launcher may be another machine.
CompilerQuery compiler_query(Session& session, const Processor& processor) {
  if (session.settings().launcher.empty() || processor.type() == this_processor().type()) {
    return [](const Words& argv) {
      const Captured answer = capture({.argv = argv});
      return answer.exit.ok() ? answer.text : "";
    };
  }
  return [&session](const Words& argv) {
    const fs::path answer = session.scratch("target") / "answer";
    reset_folder(answer.parent_path());
    Words line{"sh", "-c", R"("$@" > "$0.$$" && mv "$0.$$" "$0")", answer};
    append(line, argv);
    return run_beside(session.workload(), line, answer.parent_path() / "log").ok() ? read_file(answer) : "";
  };
}

bool offers_target(const Abilities& abilities) {
  return std::ranges::any_of(
      option_table(), [&](const OptionRow& row) { return row.option == "target" && abilities.offers(row); });
}

}  // namespace

bool Toolbox::is_outdated(const std::string& toolchain) const {
  const Toolchain& own = usable.at(toolchain).toolchain;
  return std::ranges::any_of(usable, [&](const auto& other) {
    return other.second.toolchain.family == own.family && other.second.toolchain.major > own.major;
  });
}

Toolbox open_toolbox(Session& session, const Baseline& baseline, const std::set<std::string>& isa) {
  session.observer().activity("probing the compilers");
  const Settings& settings = session.settings();
  const CompilerQuery query = compiler_query(session, baseline.processor);
  const bool named_target = !settings.target.empty();
  // The project's own `native` would mean another processor wherever the lock is used next.
  const bool native = session.builder().conventions().arch == "-march=native";
  Toolbox toolbox;
  for (const Toolchain& toolchain : choose_toolchains(baseline.installed, settings.compilers)) {
    const auto missing = std::ranges::find_if(
        baseline.languages, [&](Language language) { return !toolchain.compiles(language); });
    if (missing != baseline.languages.end()) {
      toolbox.dropped[toolchain.name()] = fmt::format("it has no {} compiler", name_of(*missing));
      continue;
    }
    const Words target =
        named_target ? Words{"-march=" + settings.target} : resolve_native_target(toolchain, query);
    const Abilities abilities = probe_abilities(toolchain, target, baseline.languages);
    if (named_target && !offers_target(abilities)) {
      toolbox.dropped[toolchain.name()] = "it does not know the \"target\" " + printable(settings.target);
      continue;
    }
    const SpaceLimits limits{isa, named_target || (native && offers_target(abilities)), settings.never_flags};
    toolbox.usable.emplace(toolchain.name(), abilities);
    for (const Configuration& configuration : enumerate_configurations(abilities, limits))
      toolbox.space.push_back(configuration);
  }
  if (!toolbox.space.empty()) return toolbox;
  std::string reasons;
  for (const auto& [name, reason] : toolbox.dropped) reasons += fmt::format("\n    {}: {}", name, reason);
  throw UsageError(R"(autobuild.json: "compilers", "target" and "flags.never" leave nothing to try)" +
                   reasons);
}

}  // namespace autobuild
