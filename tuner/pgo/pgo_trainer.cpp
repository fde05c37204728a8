#include "tuner/pgo/pgo_trainer.hpp"

#include <random>

#include "compilers/options/user_options.hpp"
#include "compilers/wrapper/commands/command_line.hpp"
#include "compilers/wrapper/rewriting/gcc_profile_names.hpp"
#include "compilers/wrapper/rewriting/rewrite.hpp"
#include "measure/progress/part_runner.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "tuner/pgo/gcc_profile.hpp"
#include "tuner/space/variants.hpp"

namespace autobuild {
namespace {

using Kind = PgoTrainer::Kind;

// Whether the option changes a function's branches before the compiler counts them, so that it needs PGO data
// of its own.
bool shapes_profile(const Choice& choice, Family family) {
  const OptionRow* row = find_row(choice.option, choice.value);
  return row == nullptr || row->group == "arithmetic" ||
         matches_any(choice.option, "level target speculate") ||
         (family == Family::gcc && choice.option == "inline");
}

std::vector<PgoTrainer::Stage> stages_of(const Configuration& configuration) {
  std::vector<PgoTrainer::Stage> stages;
  if (configuration.has("pgo")) {
    Configuration plain{configuration.toolchain, {{"pgo", "on"}}, {}};
    for (const auto& [option, value] : configuration.options) {
      if (shapes_profile({option, value, ""}, configuration.family())) plain.options[option] = value;
    }
    stages.push_back({Kind::compiler, plain});
  }
  if (configuration.has("pgo", "context")) {
    Configuration compiled = configuration;
    for (const OptionRow* row : rows_of(configuration)) {
      if (row->scope == Scope::link || matches_any(row->group, "alignment scheduling"))
        compiled.options.erase(row->option);
    }
    stages.push_back({Kind::context, compiled});
  }
  if (configuration.has("bolt")) stages.push_back({Kind::layout, configuration});
  // The files of a second compiler share the PGO data of a build in which it compiled everything.
  const auto profiled =
      std::ranges::find_if(configuration.files, [](const auto& file) { return file.second.contains("pgo"); });
  if (profiled != configuration.files.end())
    stages.push_back(stages_of(configuration.of_file(profiled->first)).at(0));
  return stages;
}

bool has_threads(const PreparedProject& project) {
  const RunRecord& run = project.baseline.run;
  return std::ranges::any_of(project.builder->baseline_steps(),
                             [](const BuildStep& step) { return step.threads && !step.probe; }) ||
         run.usage.user > 1.2 * run.ranks * run.time;
}

// Runs a tool that merges files of counts. Returns its error, if any.
std::string merge_into(const fs::path& result, Words command, const Words& files) {
  append(command, {"-o", result});
  append(command, files);
  const Captured merged = capture({.argv = command});
  return merged.exit.ok() ? ""
                          : fs::path(command[0]).filename().string() + " failed: " + printable(merged.text);
}

// The copy appears whole or not at all, and never replaces a folder of its name. A draft has an extension.
void copy_into(const fs::path& parent, const fs::path& folder) {
  const fs::path copy = parent / folder.filename();
  if (fs::exists(copy)) return;
  const fs::path draft = copy.string() + "." + std::to_string(std::random_device()());
  fs::create_directories(parent);
  fs::copy(folder, draft);
  std::error_code came_second;
  fs::rename(draft, copy, came_second);
  remove_tree(draft);
}

}  // namespace

fs::path PgoTrainer::folder_of(const Stage& stage) const {
  return project_.workspace->profiles() /
         hash_of(describe(stage.configuration) + std::to_string(static_cast<int>(stage.kind)));
}

Recipe PgoTrainer::recipe_of(const Configuration& configuration) const {
  SupportedFlags supported = search_space_.usable.at(configuration.toolchain);
  // A JVM or CUDA platform is built by the project's own compilers, and needs no flags to keep its semantics.
  if (is_foreign(project_.settings, values_of(configuration))) supported.semantics = {};
  Recipe recipe{.flags = supported.spell(configuration)};
  if (configuration.has("target"))
    recipe.instruction_sets.assign(project_.baseline.processor.isa.begin(),
                                   project_.baseline.processor.isa.end());
  const Words always = resolve(project_.settings, values_of(configuration)).always_flags;
  for (const std::string& flag : always) {
    // A variant's flag takes the place of the project's own.
    if (!is_among(flag, project_.settings.always_flags))
      recipe.flags.replaces += " " + user_row(flag).replaces;
  }
  const auto adapt = [&](Words& flags) {
    if (project_.baseline.has_thunks) std::erase(flags, gcc_numbered_functions);
    append(flags, always);
  };
  for (auto& [language, flags] : recipe.flags.compile) adapt(flags);
  for (auto& [file, flags] : recipe.flags.files) adapt(flags);
  add_second_compiler(recipe, configuration);
  for (const Stage& stage : stages_of(configuration)) {
    if (stage.configuration.toolchain != configuration.toolchain) {
      recipe.second.profile = folder_of(stage);
    } else {
      (stage.kind == Kind::layout ? recipe.layout : recipe.profile) =
          ProfileUse{ProfileMode::use, folder_of(stage)};
    }
  }
  return recipe;
}

void PgoTrainer::add_second_compiler(Recipe& recipe, const Configuration& configuration) const {
  SecondFlags& second = recipe.flags.second;
  second.toolchain = configuration.second_toolchain();
  if (second.toolchain.empty()) return;
  use_second_toolchain(recipe, search_space_.usable.at(second.toolchain).toolchain);
  recipe.second.is_required = true;
  for (const auto& [file, options] : configuration.files) {
    if (!configuration.has_second_compiler(file)) continue;
    const Flags own = recipe_of(configuration.of_file(file)).flags;
    const auto usual = own.compile.find(language_of_file(file).value_or(Language::c));
    second.files[file] = own.files.contains(file)
                             ? own.files.at(file)
                             : (usual != own.compile.end() ? usual : own.compile.begin())->second;
    if (!contains(second.replaces, own.replaces))
      second.replaces += (second.replaces.empty() ? "" : " ") + own.replaces;
    if (options.contains("pgo")) second.profiled.push_back(file);
  }
}

std::vector<PgoTrainer::Stage> PgoTrainer::stages_left(const Configuration& configuration) const {
  std::vector<Stage> stages = stages_of(configuration);
  std::erase_if(stages, [&](const Stage& stage) {
    return done_.contains(stage) || (fs::exists(folder_of(stage)) && done_.insert(stage).second);
  });
  return stages;
}

void PgoTrainer::exchange_data(const fs::path& shared) const {
  for (const Stage& stage : done_) {
    if (stage.kind == Kind::compiler) copy_into(shared, folder_of(stage));
  }
  for (const fs::path& data : list_folder(shared)) {
    if (!data.has_extension()) copy_into(project_.workspace->profiles(), data);
  }
}

Recipe PgoTrainer::begin(const Stage& stage) const {
  Recipe recipe = recipe_of(stage.configuration);
  const fs::path raw = raw_folder_of(stage);
  reset_folder(raw);
  if (stage.kind == Kind::layout) {
    recipe.layout = {ProfileMode::generate, raw};
    return recipe;
  }
  if (stage.kind == Kind::compiler) {
    recipe.profile = {ProfileMode::generate, raw};
  } else {
    recipe.profile.folder = folder_of(stages_of(stage.configuration).front());
    recipe.context_profile = raw;
  }
  Words more;
  if (has_threads(project_) || !stage.configuration.variants().empty())
    more.emplace_back("-fprofile-update=atomic");
  // This writes the flow graphs, which smooth_gcc_profiles needs.
  if (stage.configuration.family() == Family::gcc) more.emplace_back("-ftest-coverage");
  for (auto& [language, flags] : recipe.flags.compile) append(flags, more);
  for (auto& [file, flags] : recipe.flags.files) append(flags, more);
  return recipe;
}

// Turns what the training runs left into PGO data. Returns what went wrong, if anything.
std::string PgoTrainer::merge(const Stage& stage) const {
  const Toolchain& toolchain = search_space_.usable.at(stage.configuration.toolchain).toolchain;
  const fs::path raw = raw_folder_of(stage);
  remove_tree(gcc_counts_folder(raw));
  std::map<std::string, Words> parts;  // by the file that they make
  for (const fs::path& file : list_folder(raw)) {
    if (fs::file_size(file) == 0) continue;
    // BOLT writes app.fdata.1234.fdata for each process.
    if (file.extension() == ".fdata") parts[file.stem().stem()].push_back(file);
    if (file.extension() == ".profraw") parts[merged_profile].push_back(file);
    if (file.extension() == ".gcda") parts[file.filename()] = {};
  }
  if (parts.empty() && contains(raw.string(), "%"))
    return "the compilers cannot write a profile where the path holds a \"%\"; name another --workspace";
  if (parts.empty()) return "the run left no profile, as when a program ends with _exit or a signal";
  if (stage.kind == Kind::compiler && toolchain.family == Family::gcc) {
    reach_ = smooth_gcc_profiles(raw);
    if (list_folder(raw).empty()) return "the format of this compiler's profiles is not known";
  }
  for (auto& [name, files] : parts) {
    Words inputs = files;
    if (stage.kind == Kind::context)
      inputs.push_back(folder_of(stages_of(stage.configuration).front()) / merged_profile);
    // In sparse PGO data a function that never ran is unknown, so it is not optimised as cold code.
    const Words tool = stage.kind == Kind::layout ? Words{toolchain.bolt.parent_path() / "merge-fdata"}
                                                  : Words{toolchain.profdata, "merge", "--sparse"};
    if (std::string failure = files.empty() ? "" : merge_into(raw / name, tool, inputs); !failure.empty())
      return failure;
    for (const std::string& file : files) fs::remove(file);
  }
  fs::rename(raw, folder_of(stage));
  return "";
}

// BOLT's instrumented program writes its counts only when it ends by itself.
bool PgoTrainer::can_stop_training(const Stage& stage) const {
  return project_.part && stage.kind != Kind::layout && project_.settings.pgo_run.empty();
}

// A part may have the job's hot functions and yet other trip counts, for which PGO would then compile the
// loops. So it is used only if the whole job takes too long.
bool PgoTrainer::trains_on_part(const Stage& stage) const {
  return can_stop_training(stage) &&
         project_.baseline.costs.run > share_of(project_.settings.budget, Share::whole_trial);
}

Seconds PgoTrainer::training_time(const Stage& stage) const {
  return trains_on_part(stage) ? project_.baseline.costs.part : project_.verified.value().run_cost();
}

Sampling PgoTrainer::end_of_training(const Stage& stage, Seconds timeout) const {
  // Instrumented code can be many times slower. It is then stopped, and its counts so far are used.
  constexpr double most_slowdown = 2.5;
  if (!can_stop_training(stage)) return {};
  Sampling sampling = stop_after_part(project_, Sampling::Mode::train, timeout);
  if (trains_on_part(stage)) return sampling;
  sampling.points.clear();
  sampling.limit =
      std::max(sampling.limit, std::min(most_slowdown * training_time(stage), 0.7 * timeout).count());
  return sampling;
}

PgoTrainer::Result PgoTrainer::finish(const Stage& stage, const std::string& slot, Seconds timeout) const {
  // The build may have run programs of its own, and they are not the workload.
  for (const fs::path& file : list_folder(raw_folder_of(stage))) {
    if (file.extension() != ".gcno" && file != gcc_counts_folder(raw_folder_of(stage))) remove_tree(file);
  }
  const Settings& settings = project_.settings;
  const Seconds deadline = now() + timeout;
  const Sampling sampling = end_of_training(stage, timeout);
  Words prefix = split("env -u GCOV_PREFIX -u LLVM_PROFILE_FILE");
  // Flang cannot compile the folder into the program.
  if (project_.baseline.languages.contains(Language::fortran))
    prefix.push_back("LLVM_PROFILE_FILE=" + (raw_folder_of(stage) / "default_%m.profraw").string());
  for (const WeightedRun& workload :
       settings.pgo_run.empty() ? settings.runs() : std::vector<WeightedRun>{{settings.pgo_run}}) {
    const RunRecord run =
        project_.runner->run(project_.subject(slot, values_of(stage.configuration), workload.run),
                             deadline - now(), prefix, sampling);
    if (run.exit.ok()) continue;
    project_.workspace->require_space();
    return {"the profile's training run " +
                (settings.pgo_run.empty() ? "" : "(\"pgo_run\": `" + printable(workload.run, 60) + "`) ") +
                run.exit.describe() + (run.exit.timed_out ? "; a shorter \"pgo_run\" would help" : ""),
            run.exit.timed_out};
  }
  Result result{merge(stage)};
  if (!result.failure.empty()) project_.workspace->require_space();
  return result;
}

}  // namespace autobuild
