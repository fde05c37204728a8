#include "project/build/object_cache/fortran_inputs.hpp"

#include "support/files/files.hpp"
#include "support/process/environment.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

std::set<fs::path> search_path_of(const CommandLine& line) {
  std::set<fs::path> folders{".", fs::absolute(line.sources[0].path).parent_path(), "/usr/include"};
  for (const std::string& folder : split(variable("CPATH"), ":")) folders.insert(folder);
  for (const auto& [text, value] : line.arguments) {
    if (matches_any(text, "-I* -J*")) folders.insert(value.value_or(text.substr(2)));
    if (matches_any(text, "-module-dir* -fintrinsic-modules-path* -isystem"))
      folders.insert(value.value_or(text.substr(text.find('=') + 1)));
  }
  return folders;
}

// Adds the files that the text includes, and appends their own text. Returns false if one is missing.
bool follow_includes(std::string& text, const std::set<fs::path>& folders, std::set<fs::path>& included) {
  static const Pattern include(R"((?i)^[\s!$c*]*i *n *c *l *u *d *e[\s&]*['"]([^'"]+)['"])");
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(text.find('\n', at), text.size());
    const std::string line = text.substr(at, end - at);
    at = end + 1;
    const std::optional<std::string> name = include.first_group(line);
    if (!name) continue;
    // The compiler's own file, and a line that may be a comment, need not be found.
    bool found =
        *name == "omp_lib.h" || (is_among(trim(line)[0], std::string_view("!cC*")) && !contains(line, "$"));
    for (const fs::path& folder : folders) {
      if (!fs::is_regular_file(folder / *name)) continue;
      found = true;
      if (included.insert(folder / *name).second) text += "\n" + read_file(folder / *name);
    }
    if (!found) return false;
  }
  return true;
}

// The text in lower case, without spaces and continuation marks: once with its comments, and once without.
std::string squeezed(const std::string& text) {
  std::string whole;
  std::string code;
  for (const std::string& line : split(lowercase(text), "\n")) {
    const std::string letters = join(split(line, " \t\r&"), "");
    whole += letters;
    code += letters.substr(0, letters.find('!'));
  }
  return whole + "\n" + code;
}

}  // namespace

std::optional<FortranInputs> fortran_inputs(const CommandLine& line, const std::string& preprocessed,
                                            Family family) {
  const fs::path source = line.sources[0].path;
  const std::set<fs::path> folders = search_path_of(line);
  std::string text = preprocessed + "\n" + read_file(source);
  FortranInputs inputs;
  if (line.has("-fdec*") || !follow_includes(text, folders, inputs.included)) return std::nullopt;

  // In fixed form a name may be split between lines in ways that are not undone here. One of Flang's modules
  // makes it read others. A submodule reads its ancestors.
  const std::string statements = squeezed(text);
  const bool reads_any = family != Family::gcc || contains(statements, "submodule(") ||
                         line.has("-ffixed-form") ||
                         matches_any(lowercase(source.extension().string()), ".f .for .ftn .fpp .f77");
  for (const fs::path& folder : folders) {
    for (const fs::path& file : list_folder(folder)) {
      if (!matches_any(file.extension().string(), ".mod .smod") || !fs::is_regular_file(file)) continue;
      const std::string name = lowercase(file.stem().string());
      if (reads_any || contains(statements, "use" + name) || contains(statements, "use::" + name) ||
          contains(statements, "intrinsic::" + name))
        inputs.modules.insert(file);
    }
  }
  return inputs;
}

}  // namespace autobuild
