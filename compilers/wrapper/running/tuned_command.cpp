#include "compilers/wrapper/running/tuned_command.hpp"

#include <csignal>

#include "compilers/wrapper/rewriting/departures.hpp"
#include "compilers/wrapper/rewriting/gcc_profile_names.hpp"
#include "compilers/wrapper/rewriting/remark_flags.hpp"
#include "compilers/wrapper/rewriting/rewrite.hpp"
#include "compilers/wrapper/running/fat_object.hpp"
#include "compilers/wrapper/running/post_link.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "compilers/wrapper/vocabulary.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/process/environment.hpp"

namespace autobuild {
namespace {

bool is_lto_flag(const std::string& flag) { return matches_any(flag, vocabulary::asks_for_lto); }

// For a parallel LTO link, GCC writes its options and the output's path into a makefile without quoting them,
// so a file name could run a command. Without `make`, GCC generates the same code one partition after
// another.
void keep_names_from_make(const Words& arguments) {
  const auto is_unsafe = [](const std::string& word) {
    return !matches_any(word, "-Wl,* -D*") && (shell_quote(word) != word || contains(word, "%"));
  };
  if (std::ranges::any_of(arguments, is_unsafe) || is_unsafe("/" + variable("TMPDIR")))
    setenv("MAKE", "false", 1);
}

// Ctrl-C also reaches the compiler. The wrapper waits for it to end, so that it can remove its temporary
// files.
void outlive_interrupts() {
  if (std::signal(SIGINT, [](int) {}) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

// LLVM's linker cannot write to a path that holds a "%", so the folders above the current one are left out.
void shorten_output(const CommandLine& line, Words& arguments) {
  if (!contains(line.output, "%") || !is_among("-fuse-ld=lld", arguments)) return;
  const std::string output = fs::proximate(line.output);
  if (contains(fs::path(output).parent_path().string(), "%"))
    throw Failure("LLVM's linker cannot write into a folder whose name holds a \"%\": " + output);
  append(arguments, {"-o", output});
}

fs::path compile_huge_heap(const Recipe& recipe, const fs::path& scratch) {
  fs::path object = scratch / "huge-heap.o";
  // An object without these control-flow protection marks would remove them from the whole program.
  const char* protection =
      vocabulary::host_triple_start == "aarch64-" ? "-mbranch-protection=standard" : "-fcf-protection=full";
  Words command{recipe.c_compiler, "-O2", "-fPIC", "-c", recipe.huge_heap, "-o", object};
  if (recipe.family != Family::nvhpc) command.emplace_back(protection);
  if (run_tool(command) != 0) throw Failure("cannot compile " + recipe.huge_heap.string());
  return object;
}

// The files in which the command leaves code for LTO.
std::vector<fs::path> lto_outputs(const CommandLine& line, const Words& arguments) {
  if (std::ranges::none_of(arguments, is_lto_flag)) return {};
  if (line.mode == CommandLine::Mode::link)
    return line.has("-r") ? std::vector<fs::path>{line.output_for({})} : std::vector<fs::path>();
  std::vector<fs::path> objects;
  for (const SourceFile& source : line.sources) {
    const fs::path output = line.output_for(source);
    if (fs::is_regular_file(output) && !matches_any(output.extension().string(), ".gch .pch .pcm"))
      objects.push_back(output);
  }
  return objects;
}

// Runs the command again without LTO, which also leaves its side outputs as the project expects them.
int make_objects_fat(const fs::path& compiler, Words arguments, const std::vector<fs::path>& objects,
                     const Recipe& recipe) {
  Words lto;
  for (const fs::path& object : objects) {
    lto.push_back(read_file(object));
    fs::remove(object);
  }
  std::erase_if(arguments, is_lto_flag);
  const int status = run_tool_quietly(tool_command(compiler, arguments));
  for (size_t index = 0; index < objects.size() && status == 0; ++index)
    write_file(objects[index], fat_object(read_file(objects[index]), lto[index], recipe));
  return status;
}

}  // namespace

int run_tuned(const CommandLine& line, Language driver, const Recipe& recipe) {
  const fs::path& compiler = recipe.compilers.at(driver);
  const fs::path directory = fs::current_path();
  const bool links = line.mode == CommandLine::Mode::link;
  const Departures departures = departures_of(line, recipe, directory);
  outlive_interrupts();
  std::optional<TemporaryDirectory> made;
  const auto scratch = [&] { return made ? made->path() : made.emplace().path(); };
  Words arguments = rewrite(line, driver, recipe, directory);
  for (std::string& argument : arguments) {
    if (argument == huge_heap_flag) argument = compile_huge_heap(recipe, scratch());
  }
  if (links) shorten_output(line, arguments);
  if (!recipe.remarks.empty())
    append(arguments, remark_flags(parse_command_line(arguments, driver), recipe.family, recipe.remarks));
  std::optional<GccProfileNames> profiles;
  if (recipe.family == Family::gcc && recipe.profile.mode != ProfileMode::none && !line.sources.empty())
    profiles.emplace(compiler, arguments, line, recipe).provide(scratch());

  const bool uses_lto = std::ranges::any_of(recipe.flags.compile, [](const auto& language) {
    return std::ranges::any_of(language.second, is_lto_flag);
  });
  const bool links_with_lto = links && uses_lto && !departures.no_lto;
  LtoInputs inputs(recipe, links_with_lto ? scratch() / "lto" : "");
  const Words command =
      links_with_lto ? inputs.arguments_for(parse_command_line(arguments, driver)) : arguments;
  if (links_with_lto && recipe.family == Family::gcc) keep_names_from_make(command);
  if (const int status = run_tool(tool_command(compiler, command)); status != 0) return status;

  if (profiles) profiles->collect_flow_graphs();
  inputs.restore_dependencies(line);
  if (line.links_a_program()) return departures.untuned ? 0 : lay_out(recipe, line.output_for({}));
  const std::vector<fs::path> objects = lto_outputs(line, arguments);
  return recipe.fat_objects && !objects.empty() ? make_objects_fat(compiler, arguments, objects, recipe) : 0;
}

}  // namespace autobuild
