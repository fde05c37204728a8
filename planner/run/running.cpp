#include "planner/run/running.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "measure/baseline/own_build.hpp"
#include "planner/history.hpp"
#include "planner/learn/online_refit.hpp"
#include "planner/run/kept_build.hpp"
#include "project/variants/availability.hpp"
#include "project/variants/properties.hpp"
#include "support/error.hpp"
#include "support/text/spelling.hpp"

namespace autobuild {
namespace {

constexpr unsigned runs_between_retries = 8;
constexpr size_t most_calls = 1000;

std::string checked_value(const Input& input, const std::string& value) {
  if (!input.range) {
    const auto same = [&](const std::string& category) { return lowercase(category) == lowercase(value); };
    const bool unique = std::ranges::count_if(input.categories, same) == 1;
    return unique ? *std::ranges::find_if(input.categories, same) : value;
  }
  const double number = number_in({{input.name, value}}, input.name);
  if (input.range->whole && number != std::round(number))
    throw UsageError(fmt::format("{}={}: this input is a whole number", input.name, printable(value)));
  // The plan reads 1e6 as a million, but the program may not, so whole numbers are written out.
  return number == std::round(number) && std::abs(number) < 1e15 ? number_text(number) : value;
}

bool is_chain(const Plan& plan, const Values& input) {
  const auto call = std::ranges::find(plan.settings.declared.inputs, call_input, &Input::name);
  return input.contains(place_input) && input.contains(call_input) && contains(input.at(call_input), ",") &&
         !is_among(input.at(call_input), call->categories);
}

// The program is given the whole chain at once, so each variant's value becomes a list with one item for each
// call.
Values chain_values(const Plan& plan, const Chain& chain) {
  std::map<std::string, Words> lists;
  for (const ChainStep& step : chain.steps) {
    for (const Values& variant : plan.variants) {
      for (const auto& [name, value] : variant) lists[name].resize(chain.steps.size(), "-");
    }
    for (const auto& [name, value] : plan.variants[step.variant])
      lists[name][&step - chain.steps.data()] = replace_all(value, ",", ":");
  }
  Values values;
  for (const auto& [name, list] : lists) values[name] = join(list, ",");
  return values;
}

Settings settings_of(const Decision& decision) {
  const Plan& plan = decision.plan;
  if (!decision.chain) return resolve(plan.settings, decision.values);
  Values first = plan.variants[decision.variant];
  for (const ChainStep& step : decision.chain->steps) {
    const Platform* platform = platform_of(plan.settings, plan.variants[step.variant]);
    if ((platform != nullptr && !platform->run.empty()) ||
        own_build_key(plan.settings, plan.variants[step.variant]) != own_build_key(plan.settings, first))
      throw UsageError(
          "a chain runs in one process, so its platforms must share one build and one \"run\" command; "
          "--dry-run shows the picks");
  }
  first.insert(decision.input.begin(), decision.input.end());
  Settings resolved = resolve(plan.settings, first);
  for (const ChainStep& step : decision.chain->steps)
    resolved.env.merge(resolve(plan.settings, plan.variants[step.variant]).env);
  resolved.run = fill_placeholders(plan.settings.run, decision.values, Syntax::shell);
  return resolved;
}

void choose(Decision& decision, size_t variant) {
  decision.variant = variant;
  decision.values =
      decision.chain ? chain_values(decision.plan, *decision.chain) : decision.plan.variants[variant];
  decision.values.insert(decision.input.begin(), decision.input.end());
}

// The plan may come from a machine with platforms that this one lacks.
void avoid_missing_platforms(Decision& decision, const fs::path& root, const Notify& tell) {
  const Plan& plan = decision.plan;
  std::vector<size_t> order{decision.variant};
  if (!decision.chain) std::ranges::copy(plan.ranked_variants(decision.input), std::back_inserter(order));
  std::set<const Platform*> missing;
  for (const size_t variant : order) {
    const Platform* platform = platform_of(plan.settings, plan.variants[variant]);
    if (missing.contains(platform)) continue;
    const std::string reason = platform != nullptr ? why_missing(*platform, plan.settings, root) : "";
    if (reason.empty()) return choose(decision, variant);
    tell("skipping the platform " + printable(platform->name) + ": " + reason);
    missing.insert(platform);
  }
  throw UsageError("this machine has none of the platforms that the plan needs here");
}

// Starting a shell takes a millisecond, and a command that is an absolute path with plain words needs none.
Words words_to_start(const std::string& command) {
  const Words words = split(command, " ");
  const bool plain =
      std::ranges::all_of(words, [](const std::string& word) { return shell_quote(word) == word; });
  return plain && command.starts_with('/') ? words : shell(command);
}

// Whether the lock has flags for the variant, and `tune` or `plan` has verified it with them.
bool has_verified_flags(const Plan& plan, const Values& variant, const LockedBuilds& locked) {
  const LockEntry* entry = locked.entry_for(plan.settings, variant);
  if (entry == nullptr || !entry->winner || is_among(variant, plan.untuned)) return false;
  return std::ranges::includes(entry->winner->values, variant) ||
         is_among(tuned_build_key(variant, *entry->winner), plan.verified_builds);
}

void learn_from_run(const fs::path& root, Decision& decision, Seconds time, const Notify& tell) {
  Plan& plan = decision.plan;
  const Vector surprises = record_run(root, plan, decision.variant, decision.input, time.count(),
                                      surprise_of(plan, decision.variant, decision.input, time.count()));
  const Tree before = plan.tree;
  if (!adapt(plan, decision.variant, surprises)) return;
  const FileLock project(state_folder(root) / "tuning");
  if (!project.try_lock()) return;
  write_plan(root, plan);
  tell(fmt::format("{} now takes {:.2f} times its planned time; {} has {}",
                   printable(describe(plan.variants[decision.variant])), plan.factors[decision.variant],
                   plan_file, plan.tree == before ? "noted that" : "a new tree"));
}

}  // namespace

Values parse_assignments(const Words& assignments, const std::vector<Input>& inputs, bool all_needed) {
  Words names;
  for (const Input& input : inputs) names.push_back(input.name);
  Values values;
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    const std::string name(trim(assignment.substr(0, equals)));
    if (names.empty())
      throw UsageError(fmt::format("\"{}\" is no input: the settings declare none", printable(name)));
    if (equals == std::string::npos)
      throw UsageError(fmt::format("\"{}\" must be NAME=VALUE, such as {}={}", printable(assignment),
                                   names[0], printable(inputs[0].files.empty() ? inputs[0].usual : "FILE")));
    const auto input = std::ranges::find(inputs, name, &Input::name);
    if (input == inputs.end())
      throw UsageError(
          fmt::format(R"("{}" is no input, and variants are the plan's to pick; did you mean "{}"?)",
                      printable(name), nearest_word(name, names)));
    if (!values.emplace(name, checked_value(*input, assignment.substr(equals + 1))).second)
      throw UsageError(fmt::format("\"{}\" is given twice", name));
  }
  for (const Input& input : inputs) {
    if (values.contains(input.name) || !all_needed) continue;
    if (!input.has_default)
      throw UsageError(fmt::format("the input \"{0}\" needs a value, such as {0}={1}", input.name,
                                   printable(input.files.empty() ? input.usual : "FILE")));
    values[input.name] = input.usual;
  }
  return values;
}

Decision choose_variant(const RunOptions& options, const Notify& tell) {
  const fs::path& root = options.project.root;
  const Processor here = this_processor_in_brief();
  Decision decision{.plan = find_plan(root, "", here)};
  const Plan& plan = decision.plan;
  decision.is_ours = machine_name(plan.processor) == machine_name(here);
  // Behind a launcher, the work may well be done on another machine than this one.
  if (!decision.is_ours && plan.settings.launcher.empty())
    tell(fmt::format("this plan is for {}; `autobuild plan` here adds one for {}",
                     printable(machine_name(plan.processor)), machine_name(here)));
  const Settings& written = options.project.settings;
  if (written.declared.source &&
      (written.run != plan.settings.run || written.env != plan.settings.env ||
       *written.declared.source !=
           Json(plan.settings.declared.source ? *plan.settings.declared.source : Json())))
    tell(fmt::format("{} has changed, and this goes by the plan; `autobuild plan` renews it", settings_file));

  const Values typed = parse_assignments(options.assignments, plan.settings.declared.inputs, false);
  Values& input = decision.input =
      parse_assignments(options.assignments, plan.settings.declared.inputs, true);
  for (const Input& each : plan.settings.declared.inputs) {
    if (each.files.empty()) continue;
    // A file that was typed in a subfolder is meant from there.
    if (fs::path file = input.at(each.name);
        typed.contains(each.name) && file.is_relative() && fs::current_path() != root)
      input[each.name] = fs::current_path().lexically_relative(root) / file;
    input.merge(describe_file(each, input.at(each.name), root));
  }
  Values first = input;
  if (is_chain(plan, input)) {
    const Words calls = split(input.at(call_input), ", ");
    if (calls.empty() || calls.size() > most_calls)
      throw UsageError(fmt::format("a chain has from 1 to {} calls", most_calls));
    decision.chain = plan_chain(plan, input, calls, options.end);
    first[call_input] = calls.front();
  }
  if (const Words notes = plan.domain().departures(first); !notes.empty())
    tell(join(std::span(notes).first(std::min<size_t>(notes.size(), 2)), "; ") + ", so the pick is a guess");
  size_t variant = decision.chain ? decision.chain->steps.front().variant : plan.choose(input);
  if (options.explore && !decision.chain && std::random_device()() % runs_between_retries == 0)
    variant = near_rival(plan, variant, input).value_or(variant);
  choose(decision, variant);
  return decision;
}

int run_variant(const RunOptions& options, Decision decision, const Notify& tell) {
  ProjectOptions project = options.project;
  project.settings = decision.plan.settings;
  // Behind a launcher, the program runs on the kind of machine that the plan was made for.
  LockedBuilds locked(
      project.root,
      (project.settings.launcher.empty() ? this_processor_in_brief() : decision.plan.processor).type());
  const auto variant = [&]() -> const Values& { return decision.plan.variants[decision.variant]; };
  const auto lock = [&] { return has_verified_flags(decision.plan, variant(), locked) ? &locked : nullptr; };
  if (options.rebuild || !KeptBuild::exists(project, variant(), lock()))
    avoid_missing_platforms(decision, project.root, tell);
  if (lock() == nullptr && locked.entry_for(project.settings, variant()) != nullptr &&
      !is_among(variant(), decision.plan.untuned))
    tell("this uses your own flags until `autobuild plan` has verified the variant with the lock's");
  if (lock() != nullptr) decision.values.merge(locked.values_for(project.settings, variant()));
  Settings resolved = settings_of(decision);
  const KeptBuild build(project, variant(), lock(), options.rebuild, tell);
  const std::optional<std::string> command = build.from_the_project(resolved);
  Words argv;
  if (!command) {
    for (const Input& input : project.settings.declared.inputs) {
      if (!input.files.empty())
        decision.values[input.name] = decision.input[input.name] = project.root / decision.input[input.name];
    }
    resolved = settings_of(decision);
    build.refresh_copy(project);
    if (build.is_new())
      tell("its command names nothing that was built, so it runs in a copy, and its files stay in " +
           build.tree().string());
    argv = {"env", "-C", build.tree()};
  }
  append(argv, launched({.launcher = resolved.launcher, .pin = resolved.pin},
                        words_to_start(command.value_or(resolved.run))));

  // The plan's commands are written for the project's folder.
  fs::current_path(project.root);
  resolved.env["PWD"] = project.root;
  const Seconds start = now();
  const int status = run_attached(argv, resolved.env);
  const Seconds time = now() - start;
  try {
    build.forget_outputs(project.root);
    if (status == 0 && !decision.chain && (decision.is_ours || !resolved.launcher.empty()))
      learn_from_run(project.root, decision, time, tell);
  } catch (const std::runtime_error& error) {
    tell(fmt::format("this run was not recorded: {}", error.what()));
  }
  return status;
}

}  // namespace autobuild
