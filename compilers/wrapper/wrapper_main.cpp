// Stands in for the compilers, the archiver tools and ccache, through links named after them.
//
//   SHIMS/bin/NAME  -> this program
//   SHIMS/real/NAME -> the tool to run when there is no recipe, or the recipe names no compiler

#include <fcntl.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

#include "compilers/wrapper/build_record.hpp"
#include "compilers/wrapper/post_link.hpp"
#include "compilers/wrapper/probe_detection.hpp"
#include "compilers/wrapper/response_file.hpp"
#include "compilers/wrapper/rewrite.hpp"
#include "compilers/wrapper/tool_name.hpp"
#include "support/argv.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

[[noreturn]] void cannot_run(const std::string& program, int error) {
  throw Failure("cannot run " + program + ": " + std::strerror(error));
}

[[noreturn]] void become(const Words& argv) {
  execvp(argv[0].c_str(), to_argv(argv).data());
  cannot_run(argv[0], errno);
}

Words command(const fs::path& program, const Words& arguments) {
  Words argv{program};
  append(argv, arguments);
  return argv;
}

int run_to_end(const Words& argv, bool quietly) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (quietly) posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = 0;
  const int error = posix_spawn(&child, argv[0].c_str(), &actions, nullptr, to_argv(argv).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) cannot_run(argv[0], error);
  waitpid(child, &status, 0);
  return shell_status(status);
}

int lay_out(const Recipe& recipe, const std::string& executable) {
  const fs::path result = executable + ".bolt";
  const Words argv = bolt_command(recipe, executable, result);
  if (argv.empty()) return 0;
  const int status = run_to_end(argv, true);
  if (status == 0) {
    fs::rename(result, executable);
  } else {
    fs::remove(executable);  // or the next make would take it for done
  }
  return status;
}

// gcc-ar looks for `ar` on PATH, and must not find us again. Nor must a script that calls `gcc`.
void leave_path() {
  Words kept;
  for (const std::string& folder : split(variable("PATH"), ":")) {
    if (access((fs::path(folder) / launcher_name).c_str(), F_OK) != 0) kept.push_back(folder);
  }
  setenv("PATH", join(kept, ":").c_str(), 1);
  unsetenv(recipe_variable);
}

std::string content_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

std::optional<Recipe> current_recipe() {
  const std::string file = variable(recipe_variable);
  if (file.empty()) return std::nullopt;
  const std::string text = content_of(file);
  if (text.empty()) throw Failure("cannot read " + file);
  return unpack_recipe(text);
}

// What came in a response file may be too long for a command line.
Words fit_to_command_line(const Words& arguments) {
  const std::string text = to_response_text(arguments);
  if (text.size() < 100000) return arguments;
  const int file = memfd_create("arguments", 0);
  if (write(file, text.data(), text.size()) < 0) throw Failure("cannot write a response file");
  return {"@/dev/fd/" + std::to_string(file)};
}

bool diagnostics_are_discarded() {
  struct stat errors{};
  struct stat null{};
  return fstat(2, &errors) == 0 && stat("/dev/null", &null) == 0 && S_ISCHR(errors.st_mode) &&
         errors.st_rdev == null.st_rdev;
}

std::vector<BuildStep> steps_of(const CommandLine& line, BuildStep step, const fs::path& directory) {
  step.directory = directory;
  step.sources_in_command = line.sources.size();
  for (const auto& [text, value] : line.arguments) {
    // A large project's include paths would fill the record.
    if (!text.starts_with('-') || matches_any(text, "-I* -D* -W* -isystem -L* -l*")) continue;
    step.flags.push_back(text);
    if (value) step.flags.push_back(*value);
  }
  step.level = line.level;
  step.arch = line.arch;
  step.lto = line.has("-flto -flto=*");
  step.openmp = line.has("-fopenmp -fopenmp=*");
  step.threads = step.openmp || line.has("-pthread -lpthread");
  step.statically_linked = line.has(static_linking);
  step.output = (directory / (line.output.empty() ? "a.out" : line.output)).lexically_normal();
  std::vector<BuildStep> steps;
  if (line.mode == CommandLine::Mode::link || line.sources.empty()) steps.push_back(step);
  for (const SourceFile& source : line.sources) {
    step.source = (directory / source.path).lexically_normal();
    step.language = source.language;
    if (line.output.empty() && line.mode == CommandLine::Mode::compile) {
      step.output = directory / step.source.filename().replace_extension(".o");
    }
    steps.push_back(step);
  }
  return steps;
}

int compile(fs::path compiler, Language driver, Words arguments, const Recipe& recipe) {
  const CommandLine line = parse_command_line(expand_response_files(arguments), driver);
  const fs::path directory = fs::current_path();
  const bool query = line.mode == CommandLine::Mode::query;
  const bool probe = query || is_probe(line, recipe, directory) || is_run_by_configure();
  if (recipe.compilers.contains(driver)) {
    compiler = recipe.compilers.at(driver);
    arguments = fit_to_command_line(probe ? translate(line, driver, recipe)
                                          : rewrite(line, driver, recipe, directory));
  } else if (recipe.compilers.empty() && !probe && recipe.flags.compile.contains(driver)) {
    append(arguments, recipe.flags.compile.at(driver));
    if (recipe.flags.replaces == static_linking)
      std::erase_if(arguments, [](const std::string& flag) { return matches_any(flag, static_linking); });
  }
  const Words argv = command(compiler, arguments);
  if (query || recipe.record.empty()) become(argv);

  int status = run_to_end(argv, false);
  if (status == 0 && !probe && line.links_a_program())
    status = lay_out(recipe, line.output.empty() ? "a.out" : line.output);
  const BuildStep step{.failed = status != 0,
                       .probe = probe,
                       .quiet = diagnostics_are_discarded(),
                       .language = driver,
                       .family = family_of(compiler),
                       .compiler = compiler};
  record_steps(recipe.record, steps_of(line, step, directory));
  return status;
}

int stand_in(const fs::path& shim, Words arguments) {
  const std::optional<Recipe> recipe = current_recipe();
  std::optional<Tool> tool = tool_named(shim.filename().string());
  std::error_code ignored;
  fs::path real = fs::read_symlink(shim.parent_path() / "../real" / shim.filename(), ignored);

  const bool launches = tool == Tool::launcher && !arguments.empty() && !arguments[0].starts_with('-');
  if (launches && (recipe || real.empty())) {
    real = arguments[0];
    tool = tool_named(real.filename().string());
    // Anything but a real compiler's path comes back to us through PATH, or is none of our business.
    if (!tool || !real.has_parent_path() || is_stand_in(real) || wraps_a_compiler(real)) become(arguments);
    arguments.erase(arguments.begin());
  }
  if (!tool || real.empty())
    throw Failure(shim.string() + " stands in for no tool; autobuild runs it for you");
  leave_path();
  const std::optional<Language> language = language_of(*tool);
  if (!recipe && language &&
      parse_command_line(expand_response_files(arguments), *language).mode == CommandLine::Mode::link) {
    append(arguments, unpack_words(content_of(shim.parent_path() / ".." / link_flags_file)));
  }
  if (!recipe || !language) become(command(real, arguments));
  return compile(real, *language, arguments, *recipe);
}

}  // namespace
}  // namespace autobuild

int main(int argc, char** argv) {
  try {
    // The path that we were started by. argv[0] may be a bare name.
    const auto* shim =
        reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
    return autobuild::stand_in(shim, {argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "autobuild: %s\n", error.what());
    return 1;
  }
}
