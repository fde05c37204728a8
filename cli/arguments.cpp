#include "cli/arguments.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/parallel.hpp"

namespace autobuild {
namespace {

Json sample_with_flags(const ProjectArguments& arguments, const Json& written) {
  Json sample = written.is_object() ? written : Json::object();
  if (arguments.sample) {
    if (is_among(*arguments.sample, sampler_names()))
      throw UsageError("--sample takes a share or a command; did you mean --sampler?");
    const SampleSettings given = *parse_settings({{"sample", *arguments.sample}}, "--sample").sample;
    if (!given.run.empty() && arguments.sampler)
      throw UsageError("--sampler is for a share of a matrix, and --sample is a command");
    if (!given.run.empty()) return given.run;
    sample["fraction"] = given.fraction;
  }
  if (arguments.sampler) sample["sampler"] = name_of(sampler_named(*arguments.sampler, "--sampler"));
  return sample;
}

Values parse_variant(const Words& assignments, const Settings& settings) {
  std::map<std::string, Words> declared;
  for (const Variant& variant : settings.declared.variants) append(declared[variant.name], variant.values);
  for (const Platform& platform : settings.declared.platforms)
    declared[platform_variant].push_back(platform.name);
  if (declared.empty()) throw UsageError(R"(--variant needs "variants" or "platforms" in autobuild.json)");
  const auto spelled = [](std::string_view typed, const Words& known) {
    const std::string word(trim(typed));
    const auto is_alike = [&](const std::string& each) { return lowercase(each) == lowercase(word); };
    return !is_among(word, known) && std::ranges::count_if(known, is_alike) == 1
               ? *std::ranges::find_if(known, is_alike)
               : word;
  };
  Words names;
  for (const auto& [name, values] : declared) names.push_back(name);
  Values fixed;
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    const auto known = declared.find(spelled(assignment.substr(0, equals), names));
    const auto& [name, values] = known != declared.end() ? *known : *declared.begin();
    const std::string value = spelled(assignment.substr(equals + 1), values);
    if (equals == std::string::npos || known == declared.end() || !is_among(value, values)) {
      throw UsageError("--variant " + printable(assignment) +
                       " must name a variant and one of its values, such as " +
                       printable(name + "=" + join(values, "|")) + "; repeat --variant for a second one");
    }
    if (!fixed.emplace(name, value).second) throw UsageError("--variant gives " + name + " twice");
  }
  return fixed;
}

}  // namespace

void WorkspaceArguments::add_to(CLI::App& command) {
  command.add_option("--jobs,-j", jobs, "Compilations at once (default: all processors)")
      ->check(between(1, 4096));
  command.add_option("--workspace", folder, "Where to build (default: the cache folder)")->type_name("DIR");
  command.add_flag_callback(
      "--unconfined", [] { setenv(unconfined_variable, "1", 1); },
      "Go on where the kernel cannot keep candidates out of your files");
}

fs::path WorkspaceArguments::base() const {
  return folder.empty() ? default_workspace_base() : fs::path(folder);
}

void ProjectArguments::add_commands(CLI::App& command) {
  command.add_option("--run", run, "The workload, as shell text")->type_name("CMD");
  command.add_option("--build", build, "The build command, if it is not the detected one")->type_name("CMD");
}

void ProjectArguments::add_settings(CLI::App& command) {
  add_commands(command);
  command.add_option("--configure", configure, "The configure command, if it is not the detected one")
      ->type_name("CMD");
  command.add_option("--preset", preset, "The CMake preset, if it is not the one whose folder --run names")
      ->type_name("NAME");
  command.add_option("--launcher", launcher, "What starts the workload, such as \"mpirun -n 4\"")
      ->type_name("CMD");
  command.add_option("--pin", pin, "Processors to run on, such as 0-3")->type_name("LIST");
  command.add_option("--compilers", compilers, "Only these, such as gcc-12,clang-19")->type_name("LIST");
  workspace.add_to(command);
}

void ProjectArguments::add_budget(CLI::App& command, const std::string& description) {
  command.add_option("--budget", budget, description)->type_name("TIME");
}

void ProjectArguments::add_variant(CLI::App& command, const std::string& description) {
  command.add_option("--variant", variant, description)->type_name("NAME=VALUE")->allow_extra_args(false);
}

void ProjectArguments::add_verification(CLI::App& command) {
  command.add_option("--tolerance", tolerance,
                     "Let numbers in the output differ by this, relative or absolute");
  command.add_flag("--unverified", unverified, "Go on even if the run leaves nothing to compare");
}

ProjectOptions ProjectArguments::options(const fs::path& root) const {
  // The options are merged into the settings as JSON, so that each is checked exactly as its key is.
  Json merged = load_settings(root);
  const auto put = [&](const char* key, const std::optional<std::string>& value) {
    if (!value) return;
    parse_settings({{key, *value}}, std::string("--") + key);
    merged[key] = *value;
  };
  put("run", run);
  put("build", build);
  put("configure", configure);
  put("preset", preset);
  put("budget", budget);
  put("launcher", launcher);
  put("pin", pin);
  if (sample || sampler) merged["sample"] = sample_with_flags(*this, merged.value("sample", Json()));
  if (!compilers.empty()) merged["compilers"] = compilers;
  if (tolerance) {
    if (!std::isfinite(*tolerance) || *tolerance < 0)
      throw UsageError("--tolerance must be a number, zero or more");
    merged["verify"]["tolerance"] = *tolerance;
  }
  const Values fixed =
      variant.empty() ? Values() : parse_variant(variant, parse_settings(merged, "the command line"));
  if (!fixed.empty() && merged["constraints"].is_string())
    merged["constraints"] = Json::array({merged["constraints"]});
  for (const auto& [name, value] : fixed) {
    const std::string quote = contains(value, "'") ? "\"" : "'";
    merged["constraints"].push_back(name + " == " + quote + value + quote);
  }
  return {.root = root,
          .settings = parse_settings(merged, "the command line"),
          .workspace_base = workspace.base(),
          .jobs = workspace.jobs.value_or(usable_processors()),
          .unverified = unverified,
          .variant = fixed};
}

void add_ci_file_options(CLI::App& command, CiFiles& files) {
  command.add_option("--summary", files.summary, "Write the result there as Markdown")->type_name("FILE");
  command.add_option("--junit", files.junit, "Write the result there as JUnit XML")->type_name("FILE");
}

CLI::Option* ClusterArguments::add_to(CLI::App& command, const std::string& description) {
  owner = &command;
  CLI::Option* flag = command.add_flag("--slurm", slurm, description);
  command.add_option("--partition", partitions, "One for each processor type, such as zen4,icelake")
      ->type_name("LIST")
      ->allow_extra_args(false)
      ->needs(flag);
  command
      .add_option("--constraint", constraints, "Node features that make one processor type; can be repeated")
      ->type_name("TEXT")
      ->allow_extra_args(false)
      ->needs(flag);
  return flag;
}

ClusterOptions ClusterArguments::options(const WorkspaceArguments& workspace) const {
  Words forwarded;
  for (const CLI::Option* option : owner->get_options()) {
    const std::string name = option->get_name();
    if (!option->nonpositional() ||
        matches_any(name,
                    "--slurm --nodes --partition --constraint --json --workspace --output --summary --junit"))
      continue;
    for (const std::string& value : option->results())
      append(forwarded, option->get_expected_min() == 0 ? Words{name + "=" + value} : Words{name, value});
  }
  return {placements_of(partitions, constraints), forwarded, workspace.folder, nodes};
}

void add_model_option(CLI::App& command, std::string& model) {
  command.add_option("--model", model, "A model that `train` wrote")->type_name("FILE");
}

void add_sampler_option(CLI::App& command, std::optional<std::string>& sampler) {
  command.add_option("--sampler", sampler, join(sampler_names(), ", ") + " (default: by the matrix)")
      ->type_name("NAME");
}

void add_seed_option(CLI::App& command, uint64_t& seed) {
  command.add_option("--seed", seed, "Seeds the random choices");
}

CLI::Validator between(int least, int most) { return CLI::Range(least, most).description(""); }

}  // namespace autobuild
