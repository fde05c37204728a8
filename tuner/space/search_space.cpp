#include "tuner/space/search_space.hpp"

#include <fmt/core.h>

#include "compilers/toolchains/probing.hpp"
#include "compilers/toolchains/target.hpp"
#include "compilers/wrapper/commands/command_line.hpp"
#include "measure/run/sharing.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "tuner/space/flag_settings.hpp"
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
    return run_beside(project.runner->workload({}), line, answer.parent_path() / "log").ok()
               ? read_file(answer)
               : "";
  };
}

bool offers_target(const SupportedFlags& supported) { return supported.offers(*find_row("target", "host")); }

// Refuses a target that this processor cannot run. Its trials would crash, and the program would be blamed.
void require_runnable(const Toolchain& toolchain, const std::string& target, const CompilerQuery& query) {
  const Words lacking = extensions_beyond_native(toolchain, target, query);
  if (lacking.empty()) return;
  throw UsageError(
      fmt::format(R"(autobuild.json: this processor cannot run code for the "target" {}: it lacks {})",
                  printable(target), join(lacking, ", ")));
}

}  // namespace

bool SearchSpace::is_outdated(const std::string& toolchain) const {
  const Toolchain& own = usable.at(toolchain).toolchain;
  return std::ranges::any_of(usable, [&](const auto& other) {
    return other.second.toolchain.family == own.family && other.second.toolchain.major > own.major;
  });
}

bool SearchSpace::offers(const Configuration& configuration) const {
  const auto space = spaces.find(configuration.toolchain);
  return space != spaces.end() && space->second.settle(configuration) == configuration &&
         std::ranges::all_of(configuration.files, [&](const auto& file) {
           return !configuration.has_second_compiler(file.first) || offers(configuration.of_file(file.first));
         });
}

std::map<std::string, Words> SearchSpace::withheld() const {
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

SearchSpace make_search_space(const PreparedProject& project, const Profile& profile, Observer& observer,
                              const SpaceRequest& request) {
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
  SearchSpace search_space{
      .hot_files = hot_files_of(project.builder->baseline_steps(), project.workspace->tree(), profile)};
  search_space.harmless = project.baseline.semantics.harmless_effects(settings);
  if (profile.reach.blocks == 0 || 10 * profile.reach.reached < 9 * profile.reach.blocks)
    search_space.harmless.erase(Effect::untrained_speed);
  const Conventions& own = project.builder->conventions();
  const bool vectorises = level_number(own.level) >= (own.family == Family::gcc ? 3 : 2);
  const std::vector<Toolchain> toolchains = choose_toolchains(project.baseline.installed, settings.compilers);
  SpaceLimits limits{.conditions = conditions_of(project, processor, profile),
                     .harmless = search_space.harmless,
                     .allowed = settings.allowed_flags,
                     .never = settings.never_flags,
                     .tried = settings.tried_flags};
  limits.conditions.merge(program_conditions_behind(locked));
  add_variants(settings, limits);
  if (!toolchains.empty()) limits.conditions.merge(installed_conditions(project.baseline.installed.front()));
  for (const Toolchain& toolchain : toolchains) {
    const auto missing = std::ranges::find_if(
        project.baseline.languages, [&](Language language) { return !toolchain.compiles(language); });
    if (missing != project.baseline.languages.end()) {
      search_space.dropped[toolchain.name()] = fmt::format("it has no {} compiler", name_of(*missing));
      continue;
    }
    const KeptSemantics kept =
        keep_semantics(project.baseline.semantics, toolchain, project.baseline.languages, settings);
    if (!kept.obstacle.empty()) {
      search_space.dropped[toolchain.name()] = kept.obstacle;
      continue;
    }
    if (const std::string obstacle = obstacle_for(project.baseline.public_libraries, toolchain);
        !obstacle.empty() && settings.compilers.empty()) {
      search_space.dropped[toolchain.name()] = obstacle;
      continue;
    }
    const bool arm = project.baseline.processor.isa.contains("asimd");
    SupportedFlags supported{toolchain,
                             named ? named_target(toolchain.family, settings.target)
                                   : resolve_native_target(toolchain, arm, query),
                             project.baseline.languages,
                             {},
                             kept.flags,
                             vectorises};
    limits.outlines_only = toolchain.name() != locked.toolchain &&
                           toolchain.name() != locked.second_toolchain() &&
                           std::ranges::any_of(search_space.usable, [&](const auto& newer) {
                             return newer.second.toolchain.family == toolchain.family;
                           });
    probe(supported, rows_within(limits));
    if (named && !offers_target(supported)) {
      search_space.dropped[toolchain.name()] =
          "it does not know the \"target\" " + printable(settings.target);
      continue;
    }
    if (named && !arm && search_space.usable.empty() && processor.type() == project.baseline.processor.type())
      require_runnable(toolchain, settings.target, query);
    limits.fixed_target = named || (native && offers_target(supported));
    search_space.usable.emplace(toolchain.name(), supported);
    for (const Configuration& outline :
         search_space.spaces.emplace(toolchain.name(), ToolchainSpace(supported, limits))
             .first->second.outlines())
      search_space.outlines.push_back(outline);
  }
  if (!search_space.outlines.empty()) {
    check_flag_settings(settings, search_space, observer);
    if (named) observer.note("\"target=host\" stands for your target, " + printable(settings.target));
    return search_space;
  }
  std::string reasons;
  for (const auto& [name, reason] : search_space.dropped)
    reasons += fmt::format("\n    {}: {}", name, reason);
  throw UsageError(R"(autobuild.json: "compilers", "target" and "flags.never" leave nothing to try)" +
                   reasons);
}

}  // namespace autobuild
