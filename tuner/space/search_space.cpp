#include "tuner/space/search_space.hpp"

#include <fmt/core.h>

#include "compilers/toolchains/probing.hpp"
#include "compilers/toolchains/target.hpp"
#include "compilers/wrapper/commands/command_line.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "tuner/space/flag_settings.hpp"
#include "measure/run/sharing.hpp"
#include "tuner/space/variants.hpp"

namespace autobuild {
namespace {

// The compilers are asked about their target on the machine that runs the workload, which with a launcher may
// be another one.
CompilerQuery compiler_query(const PreparedProject& project, const Processor& processor) {
  if (processor.type() == this_processor().type()) return ask_here;
  return [&project](const Words& argv) {
    const fs::path answer = project.workspace->scratch("target") / "answer";
    reset_folder(answer.parent_path());
    Words line{"sh", "-c", R"("$@" > "$0.$$" 2>&1 && mv "$0.$$" "$0")", answer};
    append(line, argv);
    return run_beside(project.runner->workload({}), line, answer.parent_path() / "log").ok() ? read_file(answer) : "";
  };
}

bool offers_target(const Abilities& abilities) { return abilities.offers(*find_row("target", "host")); }

// Refuses a target that this processor cannot run. Its trials would crash, and the program would be blamed.
void require_runnable(const Toolchain& toolchain, const std::string& target, const CompilerQuery& query) {
  const Words lacking = extensions_beyond_native(toolchain, target, query);
  if (lacking.empty()) return;
  throw UsageError(
      fmt::format(R"(autobuild.json: this processor cannot run code for the "target" {}: it lacks {})",
                  printable(target), join(lacking, ", ")));
}

}  // namespace

bool Toolbox::is_outdated(const std::string& toolchain) const {
  const Toolchain& own = usable.at(toolchain).toolchain;
  return std::ranges::any_of(usable, [&](const auto& other) {
    return other.second.toolchain.family == own.family && other.second.toolchain.major > own.major;
  });
}

std::map<std::string, Words> Toolbox::withheld() const {
  std::map<std::string, Words> names;
  for (const auto& [toolchain, space] : spaces) {
    for (const OptionRow& row : space.withheld()) {
      Words noticed;
      for (const Effect effect : row.effects) {
        if (!harmless.contains(effect)) noticed.emplace_back(name_of(effect));
      }
      names[describe(Choice{row.option, row.value, ""})] = noticed;
    }
  }
  return names;
}

Toolbox open_toolbox(const PreparedProject& project, const Profile& profile, Observer& observer, const SpaceRequest& request) {
  observer.activity("probing the compilers");
  const Processor processor = request.processor.value_or(project.baseline.processor);
  const Configuration& locked = request.locked;
  Settings settings = project.settings;
  for (const auto& [variant, value] : request.variant_values) add_variant_value(settings, variant, value);
  const CompilerQuery query = compiler_query(project, project.baseline.processor);
  const bool named = !settings.target.empty();
  // The project's own -march=native would mean another processor wherever the lock is used next, so it is
  // replaced by a named target.
  const bool native = project.builder->conventions().arch == "-march=native";
  Toolbox toolbox{.hot_files =
                      hot_files_of(project.builder->baseline_steps(), project.workspace->tree(), profile)};
  toolbox.harmless = project.baseline.semantics.harmless_effects(settings);
  if (profile.reach.blocks == 0 || 10 * profile.reach.reached < 9 * profile.reach.blocks)
    toolbox.harmless.erase(Effect::untrained_speed);
  const Conventions& own = project.builder->conventions();
  const bool vectorises = level_number(own.level) >= (own.family == Family::gcc ? 3 : 2);
  const std::vector<Toolchain> toolchains = choose_toolchains(project.baseline.installed, settings.compilers);
  SpaceLimits limits{.facts = facts_of(project, processor, profile),
                     .harmless = toolbox.harmless,
                     .allowed = settings.allowed_flags,
                     .never = settings.never_flags,
                     .tried = settings.tried_flags};
  limits.facts.merge(program_facts_behind(locked));
  add_variants(settings, limits);
  if (!toolchains.empty()) limits.facts.merge(installed_facts(project.baseline.installed.front()));
  for (const Toolchain& toolchain : toolchains) {
    const auto missing = std::ranges::find_if(
        project.baseline.languages, [&](Language language) { return !toolchain.compiles(language); });
    if (missing != project.baseline.languages.end()) {
      toolbox.dropped[toolchain.name()] = fmt::format("it has no {} compiler", name_of(*missing));
      continue;
    }
    const KeptSemantics kept = keep_semantics(project.baseline.semantics, toolchain, project.baseline.languages, settings);
    if (!kept.obstacle.empty()) {
      toolbox.dropped[toolchain.name()] = kept.obstacle;
      continue;
    }
    if (const std::string obstacle = obstacle_for(project.baseline.public_libraries, toolchain);
        !obstacle.empty() && settings.compilers.empty()) {
      toolbox.dropped[toolchain.name()] = obstacle;
      continue;
    }
    const bool arm = project.baseline.processor.isa.contains("asimd");
    Abilities abilities{toolchain,
                        named ? named_target(toolchain.family, settings.target)
                              : resolve_native_target(toolchain, arm, query),
                        project.baseline.languages,
                        {},
                        kept.flags,
                        vectorises};
    limits.outlines_only =
        toolchain.name() != locked.toolchain && std::ranges::any_of(toolbox.usable, [&](const auto& newer) {
          return newer.second.toolchain.family == toolchain.family;
        });
    probe(abilities, rows_within(limits));
    if (named && !offers_target(abilities)) {
      toolbox.dropped[toolchain.name()] = "it does not know the \"target\" " + printable(settings.target);
      continue;
    }
    if (named && !arm && toolbox.usable.empty() && processor.type() == project.baseline.processor.type())
      require_runnable(toolchain, settings.target, query);
    limits.fixed_target = named || (native && offers_target(abilities));
    toolbox.usable.emplace(toolchain.name(), abilities);
    for (const Configuration& outline :
         toolbox.spaces.emplace(toolchain.name(), Space(abilities, limits)).first->second.outlines())
      toolbox.outlines.push_back(outline);
  }
  if (!toolbox.outlines.empty()) {
    check_flag_settings(settings, toolbox, observer);
    if (named)
      observer.note("\"target=host\" stands for your target, " + printable(settings.target));
    return toolbox;
  }
  std::string reasons;
  for (const auto& [name, reason] : toolbox.dropped) reasons += fmt::format("\n    {}: {}", name, reason);
  throw UsageError(R"(autobuild.json: "compilers", "target" and "flags.never" leave nothing to try)" +
                   reasons);
}

}  // namespace autobuild
