#include "compilers/wrapper/commands/probe_detection.hpp"

#include <unistd.h>

#include <fstream>

#include "compilers/wrapper/commands/step_name.hpp"
#include "compilers/wrapper/vocabulary.hpp"

namespace autobuild {

bool is_probe(const CommandLine& line, const Recipe& recipe, const fs::path& directory) {
  if (recipe.configuring || line.output == "/dev/null" || is_among("-", line.inputs) ||
      is_among("/dev/null", line.inputs))
    return true;
  const auto named_as_probe = [&](const std::string& name) {
    const fs::path file = (directory / name).lexically_normal();
    return matches_any(file.filename().string(), vocabulary::probe_files) ||
           std::any_of(file.begin(), file.end(),
                       [](auto& part) { return matches_any(part.string(), vocabulary::probe_folders); });
  };
  if (std::ranges::any_of(line.inputs, named_as_probe) || named_as_probe(line.output)) return true;
  return !line.sources.empty() && std::ranges::all_of(line.sources, [&](const SourceFile& source) {
    return is_among(name_in_project(source, recipe.root, directory), recipe.conventions.probes);
  });
}

bool is_run_by_configure() {
  for (long pid = getppid(); pid > 1;) {
    const std::string folder = "/proc/" + std::to_string(pid);
    // The script is the first word of the command line, or the second after its shell.
    std::ifstream command_line(folder + "/cmdline");
    std::string word;
    for (int position = 0; position < 2 && std::getline(command_line, word, '\0'); ++position) {
      const std::string name = fs::path(word).filename();
      if (matches_any(name, "autobuild autobuild-supervisor")) return false;
      if (lowercase(name) == "configure") return true;
    }
    std::string stat;  // "pid (name) S parent ..."
    if (!std::getline(std::ifstream(folder + "/stat"), stat, '\0')) break;
    pid = std::strtol(stat.c_str() + stat.rfind(')') + 4, nullptr, 10);
  }
  return false;
}

}  // namespace autobuild
