// Finds out why a trial gave wrong output. A sanitizer build first looks for undefined behaviour in the
// program. Then the trial's flags are removed one at a time, until only those that cause the failure remain.
// Last, the sources are bisected for the one file that must have those flags.

#include "tuner/trials/bisect_failure.hpp"

#include <nlohmann/json.hpp>

#include "compilers/wrapper/commands/command_line.hpp"
#include "measure/verify/text/line_reader.hpp"

namespace autobuild {
namespace {

constexpr const char* log_name = "diagnosis";
constexpr TrialId suspect = 9999;  // An id that no real trial has, for the builds that are made here.

bool is_rounding(const Trial& trial) { return trial.tolerance_needed.value_or(1) < 1e-3; }

class Bisector {
 public:
  Bisector(const Trial& trial, const PreparedProject& project, const SearchSpace& search_space,
           LocalExecutor& executor, Observer& observer)
      : trial_(trial),
        project_(project),
        search_space_(search_space),
        executor_(executor),
        verified_runner_(project.verified.value()),
        observer_(observer),
        supported_(search_space.usable.at(trial.configuration.toolchain)) {}

  Diagnosis investigate() {
    Diagnosis diagnosis{.trial = trial_.number};
    fs::remove(project_.workspace->log(log_name));
    sanitize(diagnosis);
    if (const std::optional<Configuration> guilty = fewest_choices()) name_cause(*guilty, diagnosis);
    const auto in_file = std::ranges::find_if(findings_, [&](const std::string& finding) {
      return !diagnosis.file.empty() && contains(finding, fs::path(diagnosis.file).filename().string() + ":");
    });
    if (!findings_.empty())
      diagnosis.undefined_behaviour = in_file != findings_.end() ? *in_file : findings_.front();
    executor_.release(suspect);
    fs::remove(project_.workspace->log(trial_name(suspect)));
    for (const char* slot : {"diagnosis-0", "diagnosis-1"}) project_.workspace->discard(slot);
    return diagnosis;
  }

 private:
  bool has_time(const Configuration& configuration) const {
    return executor_.build_estimate(configuration) + verified_runner_.run_cost() < executor_.time_left();
  }

  // Builds a recipe, and returns its slot, or nothing if it failed. Two slots alternate, so that each build
  // can reuse the objects of the one before.
  std::string build(const Toolchain& toolchain, const Recipe& recipe) {
    std::string slot = "diagnosis-" + std::to_string(builds_++ % 2);
    if (!has_time({toolchain.name(), {}, {}})) return "";
    const BuildResult result = project_.builder
                                   ->build({{slot, &toolchain, recipe, project_.workspace->log(log_name)}},
                                           now() + executor_.time_left())
                                   .front();
    return result.failure.empty() ? slot : "";
  }

  // Whether the recipe gives wrong output. There is no answer if it could not be built in time.
  std::optional<bool> misbehaves(const Recipe& recipe) {
    const std::string slot = build(supported_.toolchain, recipe);
    if (slot.empty()) return std::nullopt;
    const bool wrong = verified_runner_.run(slot, {}).status != TrialStatus::ok;
    fs::remove(project_.workspace->log(slot));
    return wrong;
  }

  std::optional<bool> misbehaves(const Configuration& configuration) {
    if (!has_time(configuration) ||
        !executor_.build({{suspect, configuration}}, executor_.time_left()).at(suspect).failure.empty())
      return std::nullopt;
    return executor_.run(suspect, std::nullopt).status != TrialStatus::ok;
  }

  void sanitize(Diagnosis& diagnosis) {
    static const Pattern report("runtime error: |ERROR: AddressSanitizer");
    observer_.activity("looking for undefined behaviour");
    // GCC is preferred, since its sanitizers are always installed with it and cover Fortran.
    const auto gcc = std::ranges::find_if(
        search_space_.usable, [](const auto& each) { return each.second.toolchain.family == Family::gcc; });
    const Toolchain& toolchain = (gcc != search_space_.usable.end() ? gcc->second : supported_).toolchain;
    Recipe recipe = executor_.recipe_of({toolchain.name(), {}, {}});
    for (auto& [language, flags] : recipe.flags.compile) {
      append(flags, {"-O1", "-g", "-fsanitize=address,undefined,float-cast-overflow"});
      if (language == Language::fortran) flags.emplace_back("-fcheck=bounds");
    }
    const std::string slot = build(toolchain, recipe);
    if (slot.empty()) return;
    for (const WeightedRun& workload : project_.settings.runs()) {
      const RunRecord run = project_.runner->run(
          project_.subject(slot, {}, workload.run),
          std::min(executor_.time_left() / 2, 30 * verified_runner_.run_cost() + Seconds(5)),
          {"env", "ASAN_OPTIONS=detect_leaks=0"});
      diagnosis.sanitized = run.exit.ok();
      for (const fs::path& stream : {run.errors, run.output}) {
        for (LineReader reader(stream); findings_.size() < 100 && reader.next();) {
          if (!report.found_in(reader.line())) continue;
          diagnosis.sanitized = true;
          findings_.push_back(
              printable(replace_all(std::string(trim(reader.line())),
                                    (project_.builder->confinement().policy().directory / "").string(), "")));
        }
      }
      if (!diagnosis.sanitized || !findings_.empty()) return;
    }
  }

  // Removes each choice without which the trial still fails.
  std::optional<Configuration> fewest_choices() {
    observer_.activity("looking for the flag that breaks trial " + std::to_string(trial_.number));
    const ToolchainSpace& space = search_space_.spaces.at(trial_.configuration.toolchain);
    Configuration guilty = trial_.configuration;
    const Configuration bare{guilty.toolchain, {{"level", guilty.options.at("level")}}, {}};
    const std::optional<bool> always = guilty == bare ? true : misbehaves(bare);
    if (!always || *always) return always ? std::optional(bare) : std::nullopt;
    std::vector<Choice> choices = guilty.choices();
    std::ranges::reverse(choices);
    for (const Choice& choice : choices) {
      const Configuration fewer = space.settle(guilty.without(choice));
      if (!fewer.has("level") || fewer == bare || fewer == guilty || choice.option == "contract") continue;
      const std::optional<bool> still = misbehaves(fewer);
      if (!still && !has_time(fewer)) return std::nullopt;
      if (still.value_or(false)) guilty = fewer;
    }
    return guilty;
  }

  void name_cause(const Configuration& guilty, Diagnosis& diagnosis) {
    Words causes;
    bool in_files = guilty.files.empty();
    for (const Choice& choice : guilty.choices()) {
      const OptionRow* row = find_row(choice.option, choice.value);
      if (matches_any(choice.option, "level contract") && choice.file.empty()) continue;
      causes.push_back(supported_.flag_for(choice));
      in_files = in_files && choice.option != "pgo" && (row == nullptr || row->scope != Scope::link);
      if (!choice.file.empty()) diagnosis.file = choice.file;
    }
    const Recipe bad = executor_.recipe_of(guilty);
    Recipe good = executor_.recipe_of({guilty.toolchain, {{"level", guilty.options.at("level")}}, {}});
    if (causes.empty()) {
      good = executor_.recipe_of({guilty.toolchain, {}, {}});
      for (auto& [language, flags] : good.flags.compile) flags.emplace_back("-O0");
      const std::optional<bool> unoptimised = misbehaves(good);
      causes = {"-" + guilty.options.at("level")};
      if (unoptimised.value_or(false)) causes = {"any flags, even -O0"};
      in_files = unoptimised == false;
    }
    diagnosis.cause = guilty.toolchain + " with " + join(causes);
    if (in_files) diagnosis.file = guilty_file(bad, good);
  }

  // Bisects the sources that get the bad flags, for as long as one half alone causes the failure.
  std::string guilty_file(const Recipe& bad, const Recipe& good) {
    observer_.activity("looking for the file that breaks trial " + std::to_string(trial_.number));
    const std::vector<BuildStep>& steps = project_.builder->baseline_steps();
    const fs::path tree = project_.workspace->tree();
    if (const auto units = units_of(steps); units.size() == 1)
      return units[0].source.lexically_proximate(tree);
    const auto breaks_alone = [&](const Words& files) {
      Recipe mixed = good;
      mixed.flags.link = bad.flags.link;
      for (const std::string& file : files) {
        const auto own = bad.flags.compile.find(language_of_file(file).value_or(Language::c));
        mixed.flags.files[file] = (own != bad.flags.compile.end() ? own : bad.flags.compile.begin())->second;
      }
      return misbehaves(mixed).value_or(false);
    };
    Words suspects = separate_sources(steps, tree);
    if (suspects.size() == 1 && !breaks_alone(suspects)) return "";
    while (suspects.size() > 1) {
      const auto middle = suspects.begin() + std::ssize(suspects) / 2;
      const Words first(suspects.begin(), middle);
      const Words second(middle, suspects.end());
      suspects = breaks_alone(first) ? first : breaks_alone(second) ? second : Words();
    }
    return suspects.empty() ? "" : suspects.front();
  }

  const Trial& trial_;
  const PreparedProject& project_;
  const SearchSpace& search_space_;
  LocalExecutor& executor_;
  const VerifiedRunner& verified_runner_;
  Observer& observer_;
  const SupportedFlags& supported_;
  int builds_ = 0;
  Words findings_;  // The sanitizers' reports.
};

}  // namespace

bool can_be_diagnosed(const Trial& trial) {
  return trial.misbehaved() && trial.configuration.has("level") && trial.configuration.variants().empty();
}

const Trial* trial_to_diagnose(const std::vector<Trial>& trials) {
  const Trial* chosen = nullptr;
  for (const Trial& trial : trials) {
    if (can_be_diagnosed(trial) && (chosen == nullptr || (is_rounding(*chosen) && !is_rounding(trial))))
      chosen = &trial;
  }
  return chosen;
}

Diagnosis diagnose(const Trial& trial, const PreparedProject& project, const SearchSpace& search_space,
                   LocalExecutor& executor, Observer& observer) {
  return Bisector(trial, project, search_space, executor, observer).investigate();
}

void to_json(Json& json, const Diagnosis& diagnosis) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  json = {{"trial", diagnosis.trial},
          {"cause", or_null(diagnosis.cause)},
          {"file", or_null(diagnosis.file)},
          {"sanitized", diagnosis.sanitized},
          {"undefined_behaviour", or_null(diagnosis.undefined_behaviour)}};
}

}  // namespace autobuild
