#include "project/variants/resolution.hpp"

#include <fmt/core.h>

#include <functional>
#include <set>

#include "support/error.hpp"
#include "support/files/hash.hpp"
#include "support/parallel.hpp"
#include "support/text/spelling.hpp"

namespace autobuild {
namespace {

constexpr size_t most_combinations = 10000;

using Visit = std::function<void(std::string& text, Syntax syntax, const std::string& key)>;

void visit_texts(Settings& settings, const Visit& visit) {
  if (settings.configure) visit(*settings.configure, Syntax::shell, "configure");
  visit(settings.build, Syntax::shell, "build");
  visit(settings.run, Syntax::shell, "run");
  for (WeightedRun& workload : settings.workloads) visit(workload.run, Syntax::shell, "run");
  visit(settings.pgo_run, Syntax::shell, "pgo_run");
  if (settings.sample) visit(settings.sample->run, Syntax::shell, "sample");
  visit(settings.launcher, Syntax::shell, "launcher");
  visit(settings.verify.command, Syntax::shell, "verify.command");
  visit(settings.verify.tests, Syntax::shell, "verify.tests");
  for (auto& [name, value] : settings.env) visit(value, Syntax::plain, "env." + name);
  for (std::string& flag : settings.always_flags) visit(flag, Syntax::plain, "flags.always");
}

Settings on_platform(Settings settings, const Platform* platform) {
  settings.declared = {};
  if (platform == nullptr) return settings;
  if (platform->configure) {
    settings.configure = platform->configure;
    settings.preset.clear();
  }
  if (!platform->build.empty()) settings.build = platform->build;
  if (!platform->run.empty()) {
    settings.run = platform->run;
    settings.workloads.clear();
    settings.pgo_run.clear();
  }
  settings.launcher = platform->launcher.value_or(settings.launcher);
  for (const auto& [name, value] : platform->env) settings.env[name] = value;
  return settings;
}

// Settings without platforms give a list of one null.
std::vector<const Platform*> platforms_of(const Settings& settings) {
  std::vector<const Platform*> all;
  all.reserve(settings.declared.platforms.size());
  for (const Platform& platform : settings.declared.platforms) all.push_back(&platform);
  return all.empty() ? std::vector<const Platform*>{nullptr} : all;
}

bool belongs_to(const Variant& variant, const Platform* platform) {
  return variant.platform.empty() || variant.platform == platform->name;
}

// The variants that make a difference on a platform.
std::vector<const Variant*> variants_on(const Settings& settings, const Platform* platform) {
  std::set<std::string> used;
  Settings own = on_platform(settings, platform);
  visit_texts(own, [&](const std::string& text, Syntax syntax, const std::string&) {
    for (const Placeholder& each : placeholders_in(text, syntax)) used.insert(each.name);
  });
  const auto is_used = [&](const std::string& name) { return used.contains(name); };
  std::vector<const Variant*> variants;
  for (const Variant& variant : settings.declared.variants) {
    if (belongs_to(variant, platform) &&
        (is_used(variant.name) || std::ranges::any_of(variant.workers, is_used)))
      variants.push_back(&variant);
  }
  return variants;
}

size_t count_of(const std::vector<const Variant*>& variants) {
  size_t count = 1;
  for (const Variant* variant : variants)
    count = std::min(count * variant->values.size(), 2 * most_combinations);
  return count;
}

// The inputs among `values`, and the usual value of each other one. A given file's properties are not known.
Values inputs_of(const Settings& settings, const Values& values) {
  Values inputs;
  for (const Input& input : settings.declared.inputs) {
    const bool is_given = values.contains(input.name);
    inputs[input.name] = is_given ? values.at(input.name) : input.usual;
    if (!is_given) inputs.merge(Values(input.usual_properties));
  }
  return inputs;
}

std::vector<Values> combinations_on(const Settings& settings, const Platform* platform, const Values& input,
                                    size_t most) {
  const std::vector<const Variant*> variants = variants_on(settings, platform);
  std::vector<Values> found;
  for (size_t index = 0; index < count_of(variants) && found.size() < most; ++index) {
    Values values;
    if (platform != nullptr) values[platform_variant] = platform->name;
    size_t rest = index;
    for (const Variant* variant : variants) {
      values[variant->name] = variant->values[rest % variant->values.size()];
      rest /= variant->values.size();
    }
    if (is_allowed_on(settings, values, input)) found.push_back(values);
  }
  return found;
}

std::vector<Values> first_combinations(const Settings& settings, const Values& input, size_t most) {
  std::vector<Values> all;
  std::string missing;
  for (const Platform* platform : platforms_of(settings)) {
    if (platform != nullptr && !platform->missing.empty()) {
      missing += fmt::format("\n    {}: {}", printable(platform->name), platform->missing);
    } else if (all.size() < most) {
      std::ranges::move(combinations_on(settings, platform, input, most - all.size()),
                        std::back_inserter(all));
    }
  }
  if (!all.empty()) return all;
  if (settings.declared.constraints.empty())
    throw UsageError("this machine has none of the platforms" + missing);
  throw UsageError(fmt::format(R"({}: the "constraints" leave no variant to run here, where cores is {}{}{})",
                               settings_file, usable_processors(),
                               input.empty() ? "" : ", on " + printable(describe(input)), missing));
}

void check_platform(const Settings& settings, const Platform* platform, const std::string& origin,
                    std::set<std::string>& used) {
  Words known;
  if (platform != nullptr) known.emplace_back(platform_variant);
  for (const Input& input : settings.declared.inputs) known.push_back(input.name);
  for (const Variant& variant : settings.declared.variants) {
    if (!belongs_to(variant, platform)) continue;
    known.push_back(variant.name);
    append(known, variant.workers);
  }
  const std::string where = platform != nullptr ? ", on the platform " + printable(platform->name) + "," : "";
  Settings own = on_platform(settings, platform);
  visit_texts(own, [&](const std::string& text, Syntax syntax, const std::string& key) {
    for (const auto& [name, quoted] : placeholders_in(text, syntax)) {
      used.insert(name);
      if (std::ranges::count(settings.declared.inputs, name, &Input::name) > 0 &&
          matches_any(key, "configure build flags.always")) {
        throw UsageError(
            fmt::format(R"({}: "{}"{} has the input {{{}}}, but one build must serve all inputs)", origin,
                        key, where, name));
      }
      if (quoted || is_among(name, known)) continue;
      throw UsageError(fmt::format(
          R"({}: "{}"{} has the placeholder {{{}}}, which is no variant or input{})", origin, key, where,
          name, known.empty() ? "" : "; did you mean {" + nearest_word(name, known) + "}?"));
    }
  });
  if (platform != nullptr && !platform->run.empty() && settings.workloads.size() > 1)
    throw UsageError(origin +
                     R"(: a list in "run" cannot go with platforms that have their own; declare "inputs")");
}

bool is_for_builds(const std::string& variable) {
  return variable.ends_with("FLAGS") || variable.ends_with("PATH") ||
         matches_any(variable, "CC CXX FC LDLIBS");
}

// JDK_JAVA_OPTIONS would do, but java then prints a line that the baseline's output lacks.
std::string with_jvm_options(const std::string& command, const std::string& options) {
  static const Pattern java(R"(^((?:|.*?[\s/;&|(])java)\s)");
  const std::optional<std::string> start = java.first_group(command);
  return start ? *start + " " + options + command.substr(start->size()) : command;
}

}  // namespace

void check_placeholders(const Settings& settings, const std::string& origin) {
  if (!settings.declared.source) return;
  std::set<std::string> used;
  std::set<const Variant*> live;
  size_t count = 0;
  for (const Platform* platform : platforms_of(settings)) {
    check_platform(settings, platform, origin, used);
    const std::vector<const Variant*> variants = variants_on(settings, platform);
    live.insert(variants.begin(), variants.end());
    count += count_of(variants);
  }
  if (count > most_combinations)
    throw UsageError(fmt::format("{}: the variants make more than the limit of {} combinations", origin,
                                 most_combinations));
  // The run command may still be given with --run.
  if (on_platform(settings, platforms_of(settings).front()).run.empty()) return;
  const auto refuse = [&](const char* kind, const std::string& name) {
    throw UsageError(fmt::format("{0}: the {1} \"{2}\" changes nothing; put {{{2}}} in a command{3}", origin,
                                 kind, name,
                                 kind[0] == 'v' ? R"(, in "env" or in "flags.always")" : R"( or in "env")"));
  };
  for (const Variant& variant : settings.declared.variants) {
    if (!live.contains(&variant)) refuse("variant", variant.name);
  }
  for (const Input& input : settings.declared.inputs) {
    if (!used.contains(input.name)) refuse("input", input.name);
  }
}

std::vector<Values> combinations(const Settings& settings) {
  return combinations_for(settings, inputs_of(settings, {}));
}

std::vector<Values> combinations_for(const Settings& settings, const Values& input) {
  return first_combinations(settings, input, SIZE_MAX);
}

bool is_allowed_on(const Settings& settings, const Values& variant, const Values& input) {
  if (settings.declared.constraints.empty()) return true;
  static const int cores = usable_processors();
  Values values = variant;
  values.insert(input.begin(), input.end());
  return std::ranges::all_of(settings.declared.constraints,
                             [&](const Constraint& each) { return each.holds(values, cores); });
}

const Platform* platform_of(const Settings& settings, const Values& values) {
  const std::vector<Platform>& platforms = settings.declared.platforms;
  if (platforms.empty()) return nullptr;
  const std::string name = (values.contains(platform_variant)
                                ? values
                                : first_combinations(settings, inputs_of(settings, values), 1).front())
                               .at(platform_variant);
  const auto found = std::ranges::find(platforms, name, &Platform::name);
  if (found == platforms.end())
    throw UsageError(fmt::format("the settings declare no platform \"{}\"", printable(name)));
  return &*found;
}

bool is_foreign(const Settings& settings, const Values& values) {
  const Platform* platform = platform_of(settings, values);
  return platform != nullptr && platform->is_foreign();
}

Values completed(const Settings& settings, const Values& values) {
  if (!settings.declared.source) return values;
  Values all = values;
  const Platform* platform = platform_of(settings, values);
  const Values inputs = inputs_of(settings, values);
  for (Values& first : platform != nullptr ? combinations_on(settings, platform, inputs, 1)
                                           : first_combinations(settings, inputs, 1))
    all.merge(first);
  for (const Input& input : settings.declared.inputs) all.emplace(input.name, input.usual);
  return all;
}

Settings resolve(const Settings& settings, const Values& values, const std::string& run) {
  const Platform* platform = platform_of(settings, values);
  Settings resolved = on_platform(settings, platform);
  if (!run.empty() && (platform == nullptr || platform->run.empty())) resolved.run = run;
  if (!settings.declared.source) return resolved;
  Values all = completed(settings, values);
  for (const Variant& variant : settings.declared.variants) {
    const Words shares = all.contains(variant.name) ? split(all[variant.name], ",") : Words();
    for (size_t worker = 0; worker < std::min(variant.workers.size(), shares.size()); ++worker)
      all[variant.workers[worker]] = shares[worker];
  }
  if (all.contains(jvm_options)) resolved.run = with_jvm_options(resolved.run, all[jvm_options]);
  visit_texts(resolved, [&](std::string& text, Syntax syntax, const std::string&) {
    text = fill_placeholders(text, all, syntax);
  });
  if (platform != nullptr && platform->kind == PlatformKind::cuda) {
    constexpr const char* name = "NVCC_APPEND_FLAGS";
    Words flags = split(variable(name, resolved.env) + " " + all[nvcc_options]);
    std::ranges::copy_if(resolved.always_flags, std::back_inserter(flags),
                         [](const std::string& flag) { return flag.starts_with("-D"); });
    if (!flags.empty()) resolved.env[name] = join(flags);
  }
  return resolved;
}

std::string build_key(const Settings& resolved) {
  Hasher key;
  key.add_field(resolved.configure.value_or("(detected)")).add_field(resolved.build);
  for (const auto& [name, value] : resolved.env) {
    if (is_for_builds(name)) key.add_field(name).add_field(value);
  }
  return key.digest();
}

std::string run_key(const Settings& resolved) {
  Hasher key;
  key.add_field(resolved.run).add_field(resolved.launcher);
  for (const WeightedRun& workload : resolved.workloads) key.add_field(workload.run);
  for (const auto& [name, value] : resolved.env) key.add_field(name).add_field(value);
  return key.digest();
}

}  // namespace autobuild
