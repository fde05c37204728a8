#include "compilers/wrapper/running/compiler_call.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <random>

#include "compilers/wrapper/build_record.hpp"
#include "compilers/wrapper/commands/link_inputs.hpp"
#include "compilers/wrapper/commands/probe_detection.hpp"
#include "compilers/wrapper/commands/response_file.hpp"
#include "compilers/wrapper/commands/step_name.hpp"
#include "compilers/wrapper/commands/tool_name.hpp"
#include "compilers/wrapper/rewriting/departures.hpp"
#include "compilers/wrapper/rewriting/instruction_sets.hpp"
#include "compilers/wrapper/rewriting/remark_flags.hpp"
#include "compilers/wrapper/rewriting/rewrite.hpp"
#include "compilers/wrapper/running/second_compiler.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "compilers/wrapper/running/tuned_command.hpp"
#include "compilers/wrapper/vocabulary.hpp"
#include "support/error.hpp"
#include "support/files/locations.hpp"
#include "support/process/environment.hpp"

namespace autobuild {
namespace {

bool diagnostics_are_discarded() {
  struct stat errors{};
  struct stat null{};
  return fstat(2, &errors) == 0 && stat("/dev/null", &null) == 0 && S_ISCHR(errors.st_mode) &&
         errors.st_rdev == null.st_rdev;
}

std::vector<BuildStep> steps_of(const CommandLine& line, BuildStep step, const Recipe& recipe) {
  const fs::path directory = step.directory = fs::current_path();
  const auto absolute = [&](const fs::path& path) { return (directory / path).lexically_normal(); };
  step.sources_in_command = line.sources.size();
  for (const auto& [text, value] : line.arguments) {
    // A large project's own include paths would fill the record, so only those outside it are kept.
    if (const size_t length = text.starts_with("-I") ? 2 : text == "-isystem" ? text.size() : 0; length > 0) {
      const fs::path folder = absolute(value.value_or(text.substr(length)));
      if (!is_within(folder, recipe.root) && !is_within(folder, "/usr"))
        step.outside_includes.push_back(folder);
    }
    if (!text.starts_with('-') || matches_any(text, "-I* -D* -W* -isystem -L* -l*")) continue;
    step.flags.push_back(text);
    if (value) step.flags.push_back(*value);
  }
  step.level = line.level;
  step.arch = line.arch;
  step.lto = line.has(vocabulary::asks_for_lto);
  step.openmp = line.has("-fopenmp -fopenmp=*");
  step.threads = step.openmp || line.has("-pthread -lpthread");
  step.statically_linked = line.has(static_linking);
  step.preprocesses = !line.makes_code();
  step.name = step_name(line, recipe.root, directory);
  step.untuned = departures_of(line, recipe, directory).untuned;
  std::vector<BuildStep> steps;
  if (line.mode == CommandLine::Mode::link || line.sources.empty()) {
    BuildStep& link = steps.emplace_back(step);
    link.output = absolute(line.output_for({line.inputs.front(), step.language}));
    for (const fs::path& input : link_inputs(line)) link.inputs.push_back(absolute(input));
  }
  for (const SourceFile& source : line.sources) {
    step.source = absolute(source.path);
    step.language = source.language;
    step.output = absolute(line.output_for(source));
    steps.push_back(step);
  }
  return steps;
}

// A compiler cache in front of the wrapper knows nothing of the recipe, and takes its key from the
// preprocessor's output. So that output is made to name a file that has never existed. The key is then always
// new, and the cache cannot record a list of headers with which to skip the preprocessor next time.
int run_past_caches(const Words& argv, const CommandLine& line) {
  const int status = run_tool(argv);
  if (!line.has("-E")) return status;
  std::string parent;
  std::getline(std::ifstream("/proc/" + std::to_string(getppid()) + "/comm"), parent);
  if (!matches_any(parent, "ccache sccache buildcache")) return status;
  std::random_device random;
  const std::string marker =
      "# 1 \"/proc/autobuild/" + std::to_string(random()) + "-" + std::to_string(random()) + "\"\n";
  if (line.output.empty() || line.output == "-") {
    std::fputs(marker.c_str(), stdout);
  } else if (status == 0) {
    std::ofstream(line.output, std::ios::app) << marker;
  }
  return status;
}

// If this machine cannot run the target, a program that the build itself runs is compiled without the target.
void spare_generator(const CommandLine& line, Recipe& recipe) {
  const fs::path directory = fs::current_path();
  if (!is_among(step_name(line, recipe.root, directory), recipe.conventions.generators) ||
      missing_instruction_sets(recipe.instruction_sets).empty())
    return;
  for (const SourceFile& source : line.sources) {
    recipe.conventions.own_target.push_back(name_in_project(source, recipe.root, directory));
    std::fprintf(stderr, "autobuild: %s runs during the build, so it is compiled for this machine\n",
                 printable(source.path).c_str());
  }
}

bool is_kept_link(const CommandLine& line, const Recipe& recipe) {
  if (recipe.kept_links.empty() || line.mode != CommandLine::Mode::link) return false;
  const fs::path output = fs::absolute(line.output_for({})).lexically_normal();
  return is_among(output.string(), recipe.kept_links) && fs::exists(output);
}

void require_processor(const Recipe& recipe) {
  const Words missing =
      recipe.exported.checks_processor ? missing_instruction_sets(recipe.instruction_sets) : Words();
  if (missing.empty()) return;
  throw Failure("this build was set up on a processor with " + join(missing) +
                ", which this one lacks; set it up afresh");
}

// The project's own command, with the flags that instrument it if the recipe has some.
Words with_added_flags(Words arguments, Language driver, const Recipe& recipe) {
  append(arguments, recipe.flags.compile.at(driver));
  if (recipe.flags.replaces == static_linking)
    std::erase_if(arguments, [](const std::string& flag) { return matches_any(flag, static_linking); });
  return arguments;
}

}  // namespace

int carry_out(const CompilerCall& call, std::optional<Recipe> recipe) {
  const auto& [name, real, driver, given] = call;
  const CommandLine line = parse_command_line(expand_response_files(given), driver);
  // Clang takes each "%" in a temporary file's path for a place to put a random character.
  if (contains(variable("TMPDIR"), "%")) unsetenv("TMPDIR");
  const bool is_foreign = is_for_another_machine(line);
  const fs::path own = is_foreign ? find_program(name).value_or(real) : real;
  if (!recipe) return run_past_caches(tool_command(own, given), line);

  require_processor(*recipe);
  const fs::path directory = fs::current_path();
  if (recipe->root.empty()) recipe->root = find_root(recipe->exported.landmarks, line, directory);
  if (is_kept_link(line, *recipe)) return 0;
  spare_generator(line, *recipe);
  const bool probe = is_foreign || line.mode == CommandLine::Mode::query ||
                     is_probe(line, *recipe, directory) || is_run_by_configure();
  const bool replaces_compiler = recipe->compilers.contains(driver) && !is_foreign;
  if (auto second =
          replaces_compiler && !probe ? recipe_for_second_compiler(line, driver, *recipe) : std::nullopt)
    recipe = std::move(second);
  const fs::path compiler = replaces_compiler ? recipe->compilers.at(driver) : own;
  Words arguments = given;
  if (replaces_compiler) {
    arguments = probe ? translate(line, driver, *recipe) : rewrite(line, driver, *recipe, directory);
  } else if (recipe->compilers.empty() && !probe && line.makes_code()) {
    arguments = with_added_flags(given, driver, *recipe);
    append(arguments, remark_flags(line, family_of(compiler), recipe->remarks));
  }
  Words argv = tool_command(compiler, arguments);
  if (line.mode == CommandLine::Mode::query) become(argv);

  const bool is_tuned = replaces_compiler && !probe && line.makes_code();
  const bool is_cached = !recipe->object_cache.empty() && !probe && line.mode == CommandLine::Mode::compile;
  if (is_cached)
    argv.insert(argv.begin(), {recipe->cache_program, recipe->object_cache, std::string(name_of(driver))});
  const int status = is_tuned ? run_tuned(line, driver, *recipe) : run_past_caches(argv, line);
  if (recipe->record.empty()) return status;
  const BuildStep step{.failed = status != 0,
                       .probe = probe,
                       .quiet = diagnostics_are_discarded(),
                       .language = driver,
                       .family = family_of(compiler),
                       .compiler = compiler};
  record_steps(recipe->record, steps_of(line, step, *recipe));
  return status;
}

}  // namespace autobuild
