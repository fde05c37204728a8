#include "compilers/wrapper/rewriting/gcc_profile_names.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <climits>
#include <memory>

#include "compilers/wrapper/commands/response_file.hpp"
#include "compilers/wrapper/commands/step_name.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

constexpr int profile_descriptor = 99;

// As GCC's mangle_path: each "/" becomes "#", and each ".." becomes "^".
std::string mangled(const std::string& path) {
  std::string name;
  for (size_t start = 0; start <= path.size();) {
    const size_t end = std::min(path.find('/', start), path.size());
    const std::string part = path.substr(start, end - start);
    name += (part == ".." ? "^" : part) + (end < path.size() ? "#" : "");
    start = end + 1;
  }
  return name;
}

struct AuxiliaryName {
  std::string prefix;
  std::string stem;
};

// What the driver would tell the compiler proper to name its side outputs, for each source.
std::vector<AuxiliaryName> auxiliary_names(const fs::path& compiler, Words arguments) {
  arguments.emplace_back("-###");
  std::vector<AuxiliaryName> names;
  for (const std::string& command : split(capture_tool(tool_command(compiler, arguments)).text, "\n")) {
    const Words words = command.starts_with(' ') ? parse_response_text(command) : Words();
    const auto value_of = [&](const char* option) {
      const auto found = std::ranges::find(words, option);
      return words.end() - found > 1 ? found[1] : "";
    };
    const std::string base = value_of("-dumpbase");
    if (!base.empty() && !is_among("-E", words))
      names.push_back({value_of("-dumpdir"), base.substr(0, base.size() - value_of("-dumpbase-ext").size())});
  }
  return names;
}

// GCC ignores PGO data from another minor version, although its checksums tell which functions still match.
// So the version is replaced.
std::string marked_for(std::string profile, const std::string& version) {
  constexpr size_t minor_version_byte = 5;
  const Words parts = split(version, ".");
  if (parts.size() > 1 && profile.size() > minor_version_byte) profile[minor_version_byte] = parts[1][0];
  return profile;
}

}  // namespace

std::string gcc_profile_folder() { return "/proc/self/fd/" + std::to_string(profile_descriptor); }

std::string gcc_counts_folder(const fs::path& profiles) { return profiles / "links"; }

GccProfileNames::GccProfileNames(const fs::path& compiler, Words& arguments, const CommandLine& line,
                                 const Recipe& recipe)
    : recipe_(recipe) {
  // Like GCC, this takes the name that the shell has for the folder.
  const std::unique_ptr<char, decltype(&std::free)> current(get_current_dir_name(), std::free);
  const std::string directory = current.get();
  const std::string key = profile_key(line, recipe.root, fs::current_path());
  const std::vector<AuxiliaryName> all = auxiliary_names(compiler, arguments);
  const auto fits = [&](const AuxiliaryName& name) {
    return (directory + "/" + name.prefix + name.stem + ".gcda").size() <= NAME_MAX;
  };
  const bool with_directory = recipe.profile.mode == ProfileMode::use && std::ranges::all_of(all, fits);
  if (!with_directory) arguments.push_back("-fprofile-prefix-path=" + directory);
  // Files of one name in several folders need several places for their counts.
  const std::string subfolder = recipe.profile.mode == ProfileMode::use ? "" : key.substr(key.rfind('-') + 1);
  for (std::string& argument : arguments) {
    if (argument == "-fprofile-generate=" + gcc_counts_folder(recipe.profile.folder))
      argument += "/" + subfolder;
  }
  for (const auto& [prefix, stem] : all) {
    const std::string name = prefix + stem;
    const std::string expected =
        name.starts_with('/') ? name.substr(1) : mangled(with_directory ? directory + "/" + name : name);
    names_.push_back(
        {name, fs::path(subfolder) / (expected + ".gcda"), line.inputs.size() > 1 ? key + "-" + stem : key});
  }
}

void GccProfileNames::provide(const fs::path& scratch) const {
  for (const Names& names : names_) {
    const fs::path stored = recipe_.profile.folder / (names.stored + ".gcda");
    if (recipe_.profile.mode == ProfileMode::generate) {
      const fs::path link = gcc_counts_folder(recipe_.profile.folder) / names.expected;
      fs::create_directories(link.parent_path());
      fs::remove(link);
      fs::create_symlink(stored, link);
    } else if (fs::exists(stored)) {
      write_file(scratch / names.expected, marked_for(read_file(stored), recipe_.compiler_version));
    }
  }
  if (dup2(open(scratch.c_str(), O_PATH | O_CLOEXEC), profile_descriptor) < 0)
    throw Failure("cannot hand the profile in " + scratch.string() + " to the compiler");
}

void GccProfileNames::collect_flow_graphs() const {
  for (const Names& names : names_) {
    const fs::path graphs = names.auxiliary.string() + ".gcno";
    if (recipe_.profile.mode != ProfileMode::generate || !fs::exists(graphs)) continue;
    write_file(recipe_.profile.folder / (names.stored + ".gcno"), read_file(graphs));
    fs::remove(graphs);
  }
}

}  // namespace autobuild
