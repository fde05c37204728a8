#include "compilers/wrapper/toolchain.hpp"

#include <set>

#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/process/environment.hpp"

namespace autobuild {
namespace {

// The tool whose name is the C compiler's with `name` for "gcc" or "clang", of the same version.
fs::path sibling(const fs::path& compiler, const Toolchain& toolchain, const std::string& name) {
  const std::string base = driver_names(toolchain.family).front();
  const fs::path resolved = fs::canonical(compiler);
  std::vector<fs::path> places;
  for (const fs::path& known : {compiler, resolved}) {
    if (!contains(known.filename().string(), base)) continue;
    places.push_back(known.parent_path() / replace_all(known.filename(), base, name));
  }
  if (toolchain.family == Family::intel) places.push_back(resolved.parent_path() / "compiler" / name);
  if (is_clang_based(toolchain.family)) places.push_back(resolved.parent_path() / name);
  if (fs::is_symlink(compiler) && !places.empty()) std::swap(places.front(), places.back());
  const auto found = std::ranges::find_if(places, is_executable);
  return found != places.end() ? *found : fs::path();
}

std::string version_in_banner(const std::string& banner) {
  for (const std::string_view before : {"Compiler ", "AOCC_", "nvc "}) {
    if (!contains(banner, before)) continue;
    std::string version = banner.substr(banner.find(before) + before.size());
    version = version.substr(0, version.find_first_not_of("0123456789."));
    if (contains(version, ".")) return version.substr(0, version.find_last_not_of('.') + 1);
  }
  return "";
}

Words find_runtime_folders(const Toolchain& toolchain, const CompilerQuery& ask) {
  const auto is_system = [](const fs::path& path) {
    return matches_any(path.string(), "/usr/bin/* /usr/lib/* /usr/lib64/* /lib/* /lib64/*");
  };
  const fs::path compiler = fs::canonical(toolchain.compiler(Language::c));
  if (is_system(compiler)) return {};
  Words folders;
  const Family family = toolchain.family;
  for (const std::string& library :
       split(family == Family::gcc     ? "libgcc_s.so.1 libstdc++.so.6 libgfortran.so"
             : family == Family::intel ? "libimf.so libifcore.so"
                                       : "libomp.so libc++.so.1 libstdc++.so.6")) {
    fs::path file(trim(ask({toolchain.compiler(Language::c), "-print-file-name=" + library})));
    if (!file.is_absolute()) file = compiler.parent_path().parent_path() / "lib" / library;
    std::error_code is_missing;
    file = fs::canonical(file, is_missing);
    if (!is_missing && !is_system(file) && !is_among(file.parent_path().string(), folders))
      folders.push_back(file.parent_path());
  }
  return folders;
}

}  // namespace

Words driver_names(Family family) {
  if (family == Family::intel) return {"icx", "icpx", "ifx"};
  if (family == Family::nvhpc) return {"nvc", "nvc++", "nvfortran"};
  return family == Family::gcc ? Words{"gcc", "g++", "gfortran"}
                               : Words{"clang", "clang++", "flang-new", "flang"};
}

std::vector<fs::path> compiler_folders(std::vector<fs::path> first) {
  std::vector<fs::path> folders = std::move(first);
  for (const fs::path& folder : search_folders(variable("PATH"))) folders.push_back(folder);
  for (const fs::path& folder : list_folder("/usr/lib")) {
    if (folder.filename().string().starts_with("llvm-")) folders.push_back(folder / "bin");
  }
  for (const fs::path& folder : list_folder("/opt/rh")) folders.push_back(folder / "root/usr/bin");
  return folders;
}

std::vector<fs::path> find_c_compilers(const std::vector<fs::path>& folders) {
  std::vector<fs::path> found;
  std::set<fs::path> seen;
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    if (!seen.insert(fs::canonical(folder, ignored)).second) continue;
    for (const fs::path& file : list_folder(folder)) {
      const std::string name = file.filename();
      const bool named = (contains(name, "gcc") || contains(name, "clang") || matches_any(name, "icx nvc")) &&
                         tool_named(name) == Tool::c;
      if (named && is_executable(file) && !is_stand_in(file) && seen.insert(fs::canonical(file)).second) {
        found.push_back(file);
      }
    }
  }
  return found;
}

std::optional<Toolchain> identify_toolchain(const fs::path& compiler, const CompilerQuery& ask) {
  Toolchain toolchain{.family = family_of(compiler), .tools = {{Tool::c, compiler}}};
  const bool gcc = toolchain.family == Family::gcc;
  // A vendor's compiler answers -dumpversion with the version of GCC or Clang that it imitates.
  const bool vendor = !gcc && toolchain.family != Family::clang;
  const std::string answer = ask(vendor ? Words{compiler, "--version"}
                                 : gcc  ? Words{compiler, "-dumpfullversion", "-dumpversion"}
                                        : Words{compiler, "-dumpversion"});
  toolchain.version = vendor ? version_in_banner(answer) : std::string(trim(answer));
  toolchain.major = static_cast<int>(std::strtol(toolchain.version.c_str(), nullptr, 10));
  if (toolchain.major <= 0) return std::nullopt;

  const std::string prefix = gcc ? "gcc-" : "llvm-";
  const Words drivers = driver_names(toolchain.family);
  for (const std::string& name : Words(drivers.begin() + 1, drivers.end())) {
    if (const fs::path tool = sibling(compiler, toolchain, name); !tool.empty())
      toolchain.tools[*tool_named(name)] = tool;
  }
  for (const std::string name : {"ar", "ranlib", "nm"}) {
    const fs::path tool = sibling(compiler, toolchain, prefix + name);
    if (!tool.empty()) toolchain.tools[*tool_named(name)] = tool;
  }
  if (!gcc) toolchain.profdata = sibling(compiler, toolchain, "llvm-profdata");
  toolchain.runtime_folders = find_runtime_folders(toolchain, ask);
  return toolchain;
}

// BOLT finds its run-time library only when it is started from its own folder.
fs::path find_bolt(const std::vector<fs::path>& folders) {
  fs::path found;
  for (const fs::path& folder : folders) {
    if (is_executable(folder / "llvm-bolt") &&
        is_executable(fs::canonical(folder / "llvm-bolt").replace_filename("merge-fdata")))
      found = std::max(found, fs::canonical(folder / "llvm-bolt"));
  }
  return found;
}

void use_toolchain(Recipe& recipe, const Toolchain& toolchain) {
  recipe.family = toolchain.family;
  recipe.compiler_version = toolchain.version;
  recipe.c_compiler = toolchain.compiler(Language::c);
  recipe.archiver = toolchain.tools.contains(Tool::ar) ? toolchain.tools.at(Tool::ar) : "ar";
  recipe.bolt = toolchain.bolt;
  recipe.runtime_folders = toolchain.runtime_folders;
  for (const Language language : all_languages) {
    if (toolchain.compiles(language)) recipe.compilers[language] = toolchain.compiler(language);
  }
}

void use_second_toolchain(Recipe& recipe, const Toolchain& toolchain) {
  recipe.second.version = toolchain.version;
  for (const Language language : {Language::c, Language::cxx}) {
    if (toolchain.compiles(language)) recipe.second.compilers[language] = toolchain.compiler(language);
  }
}

void use_locked_toolchain(Recipe& recipe, const Toolchain& toolchain) {
  use_toolchain(recipe, toolchain);
  std::erase_if(recipe.compilers, [&](const auto& each) {
    return !recipe.flags.compile.contains(each.first) || recipe.flags.compile.at(each.first).empty();
  });
}

}  // namespace autobuild
