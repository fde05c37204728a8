#include "project/build/object_cache/compilation_inputs.hpp"

#include <set>

#include "compilers/wrapper/commands/tool_name.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "project/build/object_cache/fortran_inputs.hpp"
#include "support/files/hash.hpp"
#include "support/files/locations.hpp"
#include "support/process/environment.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

// With one of these, a compilation reads or writes further files, or its preprocessor does not name its own.
constexpr std::string_view uncached_options =
    "-S -P -x* -B* -Wa,* -Wp,-M* -Wp,-P -X* -mllvm -mmlir -MJ* -aux-info -dump* -wrapper -specs* --specs* "
    "--config* "
    "-save-temps* -gsplit-dwarf* --coverage -coverage -ftest-coverage -fprofile* -fauto-profile* "
    "-fcs-profile* "
    "-fbranch-probabilities -fstack-usage -fcallgraph-info* -fdump* -fopt-info* -fsave-optimization-record* "
    "-foptimization-record* -ftime-trace* -fplugin* -fpass-plugin* -include-pch -fmodule* -fdeps* "
    "-fpreprocessed "
    "--serialize-diagnostics -fdiagnostics-format* -fdiagnostics-add-output* -foffload* -fopenmp-targets* "
    "-fsanitize*";

// The command with these words in place of those that name its outputs.
Words without_outputs(const Compilation& compilation, Words arguments) {
  for (const auto& [text, value] : compilation.line.arguments) {
    if (matches_any(text, "-c -o* -M*")) continue;
    arguments.push_back(text);
    if (value) arguments.push_back(*value);
  }
  return tool_command(compilation.compiler, arguments);
}

void add_program(Hasher& digest, const fs::path& program) {
  if (!fs::is_regular_file(program)) return;
  digest.add_field(fs::canonical(program).string())
      .add_field(std::to_string(fs::file_size(program)))
      .add_field(std::to_string(fs::last_write_time(program).time_since_epoch().count()));
}

// Adds the output of `-E -v` and the programs that it shows being run. Returns the files that were read.
std::set<fs::path> add_preprocessed(Hasher& digest, const std::string& text) {
  static const Pattern marker(R"re(^# \d+ "([^<].*)")re");
  static const Pattern program(R"re(^ "?(/[^ "]+)"? )re");
  std::set<fs::path> files;
  for (const std::string& line : split(text, "\n")) {
    if (const auto file = line.starts_with("# ") ? marker.first_group(line) : std::nullopt)
      files.insert(*file);
    const auto tool =
        line.starts_with(" /") || line.starts_with(" \"/") ? program.first_group(line) : std::nullopt;
    if (tool) add_program(digest, *tool);
    // GFortran's command names a temporary file.
    const size_t temporary = tool ? line.find(" -cpp=") : std::string::npos;
    digest.add_field(temporary == std::string::npos
                         ? line
                         : line.substr(0, temporary) +
                               line.substr(std::min(line.find(' ', temporary + 1), line.size())));
  }
  std::erase_if(files, [](const fs::path& file) { return !fs::is_regular_file(file); });
  return files;
}

}  // namespace

std::vector<fs::path> cacheable_outputs(const CommandLine& line) {
  if (line.mode != CommandLine::Mode::compile || line.inputs.size() != 1 || line.sources.size() != 1 ||
      !language_of_file(line.sources[0].path) || line.has(uncached_options) ||
      !variable("DEPENDENCIES_OUTPUT").empty())
    return {};
  std::vector<fs::path> outputs{line.output_for(line.sources[0])};
  if (line.has("-MD -MMD")) outputs.push_back(fs::path(outputs[0]).replace_extension(".d"));
  for (const auto& [text, value] : line.arguments) {
    if (text.starts_with("-MF") && outputs.size() > 1) outputs[1] = value.value_or(text.substr(3));
    // An option that is not listed above may still name a file to read.
    std::error_code too_long;
    if (text.starts_with("-f") && contains(text, "=") &&
        fs::is_regular_file(text.substr(text.find('=') + 1), too_long))
      return {};
  }
  return matches_any(outputs[0].extension().string(), ".o .obj .lo") ? outputs : std::vector<fs::path>();
}

std::optional<std::string> digest_of_inputs(const Compilation& compilation,
                                            fs::file_time_type unchanged_since) {
  const Family family = family_of(compilation.compiler);
  const bool is_fortran = compilation.line.sources[0].language == Language::fortran;
  if (family != Family::gcc && family != Family::clang) return std::nullopt;
  if (is_fortran && capture_tool(without_outputs(compilation, {"-fsyntax-only", "-w"})).status != 0)
    return std::nullopt;
  const ToolOutput preprocessed = capture_tool(
      without_outputs(compilation, is_fortran ? Words{"-E", "-v", "-w", "-cpp"} : Words{"-E", "-v", "-w"}));
  // The assembler reads the files that these name.
  if (preprocessed.status != 0 || contains(preprocessed.text, ".incbin") ||
      contains(preprocessed.text, ".include \\\""))
    return std::nullopt;

  Hasher digest;
  add_program(digest, compilation.compiler);
  add_program(digest, find_program("as").value_or(""));
  std::set<fs::path> files = add_preprocessed(digest, preprocessed.text);
  files.insert(compilation.line.sources[0].path);
  if (is_fortran) {
    const std::optional<FortranInputs> inputs = fortran_inputs(compilation.line, preprocessed.text, family);
    if (!inputs) return std::nullopt;
    files.insert(inputs->included.begin(), inputs->included.end());
    for (const fs::path& module : inputs->modules) digest.add_field(module.string()).add_file(module);
  }
  // The files' own text counts too, since columns and checksums go into the object.
  for (const fs::path& file : files) {
    if (fs::last_write_time(file) >= unchanged_since || fs::exists(file.string() + ".gch") ||
        fs::exists(file.string() + ".pch"))
      return std::nullopt;
    digest.add_field(file.string()).add_file(file);
  }
  return digest.digest();
}

}  // namespace autobuild
