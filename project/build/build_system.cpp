#include "project/build/build_system.hpp"

#include <fmt/core.h>

#include <array>

#include "project/build/cmake_cache.hpp"
#include "project/build/cmake_presets.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

bool has_any(const fs::path& folder, std::string_view names) {
  std::error_code ignored;
  return std::ranges::any_of(split(names),
                             [&](const std::string& name) { return fs::exists(folder / name, ignored); });
}

bool has_clean_target(const fs::path& folder) {
  static const Pattern rule(R"((?m)^([\w.-]+[ \t]+)*clean([ \t][^=\n]*)?:)");
  return std::ranges::any_of(split("GNUmakefile makefile Makefile"), [&](const std::string& name) {
    return fs::exists(folder / name) && rule.found_in(read_file(folder / name));
  });
}

bool mentions_folder(const std::string& command, const fs::path& folder) {
  const std::string name = folder;
  return contains(command, name + "/") || is_among(name, split(command, " \t\"';&")) ||
         contains(command, "./" + name + " ");
}

// The folder, at most two levels down, that holds `marker`. If several do, the one that the commands name is
// preferred, then "build", and then the top one.
std::optional<fs::path> configured_folder(const fs::path& root, const char* marker,
                                          const std::string& commands) {
  std::optional<fs::path> named;
  for (const fs::path& first : list_folder(root)) {
    std::vector<fs::path> folders = list_folder(first);
    folders.insert(folders.begin(), first);
    for (const fs::path& folder : folders) {
      const fs::path relative = folder.lexically_relative(root);
      const bool longer = !named || relative.string().size() > named->string().size();
      if (longer && mentions_folder(commands, relative) && has_any(folder, marker)) named = relative;
    }
  }
  if (named) return named;
  if (has_any(root, marker) && !mentions_folder(commands, "build")) return ".";
  return has_any(root / "build", marker) ? std::optional<fs::path>("build") : std::nullopt;
}

// The folder to configure in if the user has none yet. It is the one that their commands give to the build
// tool, or one such as "builddir/" that they run the program from, or else "build".
fs::path new_folder(const fs::path& root, const std::string& commands) {
  static const Pattern given(
      R"((?:cmake[^;&|]* -B ?|cmake --build |(?:ninja|meson compile) -C |meson setup )([\w.][\w./-]*))");
  static const Pattern likely(R"((?:^|[\s"']|\./)((?:cmake-|_)?build[\w.-]*)(?:/|\s|$))");
  std::optional<std::string> name = given.first_group(commands);
  if (!name) name = likely.first_group(commands);
  return name && !fs::is_regular_file(root / *name) ? *name : "build";
}

// A multi-config generator builds each type into a subfolder of that name, which the run command then holds.
std::string configuration_option(const std::string& generator, const std::string& type,
                                 const std::string& commands) {
  static const Pattern named(R"(\b(Release|RelWithDebInfo|MinSizeRel)/)");
  return contains(generator, "Multi") ? " --config " + shell_quote(named.first_group(commands).value_or(type))
                                      : "";
}

BuildCommands cmake_commands(const fs::path& root, const std::string& commands) {
  const auto configured = configured_folder(root, "CMakeCache.txt", commands);
  const std::string folder = shell_quote(configured.value_or(new_folder(root, commands)));
  CMakeChoices choices =
      parse_cmake_cache(configured ? read_file(root / *configured / "CMakeCache.txt") : "");
  if (!configured && contains(commands, "ninja")) choices.generator = "Ninja";
  std::string configure;
  for (const auto& [name, compiler] : choices.compilers)
    configure += name + "=" + shell_quote(compiler) + " ";
  configure += fmt::format("cmake -S . -B {} -DCMAKE_BUILD_TYPE={}", folder, shell_quote(choices.build_type));
  if (!choices.generator.empty()) configure += " -G " + shell_quote(choices.generator);
  const std::string selection = configuration_option(choices.generator, choices.build_type, commands);
  BuildCommands result{BuildSystem::cmake, configure, "cmake --build " + folder + selection,
                       choices.initial_cache};
  if (configured) {
    // CMake must detect the new compiler from scratch, and the user's options must survive that.
    result.reconfigure =
        replace_all(configure.substr(configure.find("cmake -S")), "cmake -S", "cmake --fresh -S");
    if (!choices.initial_cache.empty()) result.reconfigure += std::string(" -C ") + cmake_options_file;
    result.clean = result.build + " --target clean";
  }
  return result;
}

// The preset that the settings name, or else the one whose folder the commands name. A folder that has been
// configured already holds what its preset gave, and the user's later choices too.
std::optional<CMakePreset> choose_preset(const fs::path& root, const Settings& settings,
                                         const std::string& commands) {
  if (settings.preset.empty() && settings.configure) return std::nullopt;
  std::vector<CMakePreset> presets;
  try {
    presets = read_cmake_presets(root);
  } catch (const UsageError&) {
    // CMake cannot use such presets either, so the user builds without them.
    if (!settings.preset.empty()) throw;
  }
  if (!settings.preset.empty()) {
    Words names;
    for (const CMakePreset& preset : presets) {
      if (preset.name == settings.preset) return preset;
      names.push_back(printable(preset.name));
    }
    throw UsageError(fmt::format("the project has no CMake preset {}; it has {}", printable(settings.preset),
                                 names.empty() ? "none" : join(names, ", ")));
  }
  std::erase_if(presets, [&](const CMakePreset& each) {
    return each.folder.empty() || !mentions_folder(commands, each.folder);
  });
  if (presets.empty()) return std::nullopt;
  const CMakePreset best = std::ranges::max(presets, {}, [](const CMakePreset& each) {
    return std::pair(each.folder.string().size(), !is_debug_type(each.build_type));
  });
  return has_any(root / best.folder, "CMakeCache.txt") ? std::nullopt : std::optional(best);
}

BuildCommands preset_commands(const fs::path& root, const CMakePreset& preset, const std::string& commands) {
  const fs::path place = preset.folder.empty() ? new_folder(root, commands) : preset.folder;
  const std::string folder = shell_quote(place);
  const std::string type = is_debug_type(preset.build_type) ? "Release" : preset.build_type;
  BuildCommands result{BuildSystem::cmake,
                       fmt::format("cmake --preset {} -B {} -DCMAKE_BUILD_TYPE={}", shell_quote(preset.name),
                                   folder, shell_quote(type)),
                       "cmake --build " + folder + configuration_option(preset.generator, type, commands)};
  // A preset may name the file that `export` is yet to write. CMake looks in the build folder and in the
  // project.
  const fs::path& toolchain = preset.toolchain_file;
  if (!toolchain.empty() && !fs::exists(root / place / toolchain) && !fs::exists(root / toolchain))
    result.configure += " -DCMAKE_TOOLCHAIN_FILE=";
  if (has_any(root / place, "CMakeCache.txt")) {
    result.reconfigure = result.configure + " --fresh";
    result.clean = result.build + " --target clean";
  }
  return result;
}

// fpm keeps each profile and set of flags in a folder of its own, so the build needs those of `fpm run`.
BuildCommands fpm_commands(const std::string& run) {
  static const Pattern options(R"(\bfpm\s+run\b((?:[^;&|<>-]|-[^-]|--\w)*))");
  const std::optional<std::string> given = options.first_group(run);
  std::string build = given ? "fpm build" : "fpm build --profile release";
  for (const std::string name :
       {"profile", "compiler", "c-compiler", "cxx-compiler", "flag", "c-flag", "cxx-flag", "link-flag"}) {
    if (const auto option =
            Pattern("(\\s--" + name + R"([= ]+(?:"[^"]*"|'[^']*'|\S+)))").first_group(given.value_or("")))
      build += *option;
  }
  return {.system = BuildSystem::fpm, .build = build, .clean = "fpm clean --skip"};
}

BuildCommands meson_commands(const fs::path& root, const std::string& commands) {
  constexpr const char* record = "meson-private/cmd_line.txt";
  const auto configured = configured_folder(root, record, commands);
  const std::string folder = shell_quote(configured.value_or(new_folder(root, commands)));
  std::string configure = fmt::format("meson setup {} --buildtype=release", folder);
  std::string section;
  for (const std::string& line : split(configured ? read_file(root / *configured / record) : "", "\n")) {
    if (line.starts_with('[')) section = line;
    const size_t equals = line.find(" = ");
    if (section != "[options]" || equals == std::string::npos ||
        matches_any(line.substr(0, equals), "buildtype debug optimization"))
      continue;
    configure += " " + shell_quote("-D" + line.substr(0, equals) + "=" + line.substr(equals + 3));
  }
  return {.system = BuildSystem::meson,
          .configure = configure,
          .build = "meson compile -C " + folder,
          .reconfigure = configured ? "meson setup --wipe " + folder + " --buildtype=release" : ""};
}

BuildCommands autotools_commands(const fs::path& root, const std::string& commands) {
  const fs::path folder = configured_folder(root, "config.status", commands).value_or(".");
  std::string configure = (fs::path(".").lexically_relative(folder) / "configure").string();
  if (has_any(root / folder, "config.status")) {
    const TemporaryDirectory elsewhere;
    const Captured options =
        capture({.argv = {"sh", root / folder / "config.status", "--config"}, .directory = elsewhere.path()});
    if (options.exit.ok() && !trim(options.text).empty()) configure += " " + std::string(trim(options.text));
  }
  if (folder != ".") configure = fmt::format("(cd {} && {})", shell_quote(folder), configure);
  if (!has_any(root, "configure")) configure = "autoreconf -i && " + configure;
  return {BuildSystem::autotools, configure, folder == "." ? "make" : "make -C " + shell_quote(folder), "",
          true};
}

// A build command of the user's own, or one that configures too, needs nothing from us.
bool configures_itself(const std::string& build) {
  static const Pattern configuring(
      R"(cmake\s+[^-\s]|cmake\s+-[^-]|cmake\s+--[^b]|meson\s+setup|\./configure)");
  const Words words = split(build);
  return !words.empty() &&
         (!matches_any(words[0], "make gmake cmake ninja meson cd") || configuring.found_in(build));
}

// Many projects ship several build systems. The one that is meant is the one whose products the commands
// name.
BuildSystem choose_system(const fs::path& root, const Settings& settings, const std::string& commands) {
  const Words build = split(settings.build);
  const std::string tool = build.empty() ? "" : build[0];
  const bool in_subfolder = mentions_folder(commands, new_folder(root, commands));
  if (has_any(root, "fpm.toml") &&
      (contains(commands, "fpm ") ||
       !has_any(root, "CMakeLists.txt meson.build configure configure.ac GNUmakefile makefile Makefile")))
    return BuildSystem::fpm;
  if (configures_itself(settings.build)) return BuildSystem::custom;

  const bool cmake = has_any(root, "CMakeLists.txt") && tool != "meson";
  const bool meson = has_any(root, "meson.build") && tool != "cmake";
  const bool autotools = has_any(root, "configure configure.ac");
  const bool make = has_any(root, "GNUmakefile makefile Makefile");
  if (in_subfolder || !(make || autotools) || has_any(root, "CMakeCache.txt")) {
    if (cmake && configured_folder(root, "CMakeCache.txt", commands)) return BuildSystem::cmake;
    if (meson && configured_folder(root, "meson-private", commands)) return BuildSystem::meson;
    if (autotools && configured_folder(root, "config.status", commands)) return BuildSystem::autotools;
    if (cmake) return BuildSystem::cmake;
    if (meson) return BuildSystem::meson;
  }
  if (autotools) return BuildSystem::autotools;
  return make ? BuildSystem::make : BuildSystem::custom;
}

}  // namespace

std::string_view name_of(BuildSystem system) {
  constexpr std::array names{"Make", "CMake", "Autotools", "Meson", "fpm", "custom"};
  return names.at(static_cast<size_t>(system));
}

BuildCommands detect_build(const fs::path& root, const Settings& settings) {
  const std::string commands = settings.run + " " + settings.build;
  // The user's own configure command says which build they mean.
  const Words configure = split(settings.configure.value_or(""));
  if (!settings.preset.empty() && settings.configure)
    throw UsageError(R"("preset" and "configure" both say how to configure; give only one)");
  const std::optional<CMakePreset> preset = configures_itself(settings.build) && settings.preset.empty()
                                                ? std::nullopt
                                                : choose_preset(root, settings, commands);
  const BuildSystem system = preset || is_among("cmake", configure) ? BuildSystem::cmake
                             : is_among("meson", configure)         ? BuildSystem::meson
                             : !configure.empty()                   ? BuildSystem::make
                                                                    : choose_system(root, settings, commands);
  BuildCommands result;
  const std::string all_commands = join(configure) + " " + commands;
  if (system == BuildSystem::cmake)
    result = preset ? preset_commands(root, *preset, commands) : cmake_commands(root, all_commands);
  if (system == BuildSystem::fpm) result = fpm_commands(settings.run);
  if (system == BuildSystem::meson) result = meson_commands(root, all_commands);
  if (system == BuildSystem::autotools) result = autotools_commands(root, commands);
  if (system == BuildSystem::make) result = {system, "", "make", "", true};
  if (settings.configure) {
    result.configure = *settings.configure;
    result.initial_cache.clear();
    result.reconfigure.clear();
  }
  if (!settings.build.empty()) {
    result.build = settings.build;
    result.plain_make = false;
  }
  if (result.build.empty()) {
    throw UsageError(fmt::format(
        "{} has no Makefile, CMakeLists.txt, configure, meson.build or fpm.toml; give the build command "
        "with --build, or as \"build\" in autobuild.json",
        root.string()));
  }
  if (result.reconfigure.empty()) result.reconfigure = result.configure;
  const bool in_place =
      system != BuildSystem::cmake && system != BuildSystem::meson && system != BuildSystem::fpm;
  if (in_place && has_clean_target(root)) result.clean = "make clean";
  return result;
}

bool is_configured_folder(const fs::path& folder) { return has_any(folder, "CMakeCache.txt meson-private"); }

bool is_generated_state(const fs::path& entry) {
  return matches_any(
             entry.filename().string(),
             "CMakeCache.txt CMakeFiles Makefile cmake_install.cmake build.ninja .ninja_deps .ninja_log "
             "compile_commands.json meson-private meson-info meson-logs meson-uninstalled") ||
         (entry.extension() == ".p" && fs::is_directory(entry));
}

std::string clean_command(const fs::path& folder) {
  const std::string place = shell_quote(fs::proximate(folder));
  if (has_any(folder, "CMakeCache.txt")) return "cmake --build " + place + " --target clean";
  if (has_any(folder, "build.ninja")) return "ninja -C " + place + " -t clean";
  if (has_clean_target(folder)) return place == "." ? "make clean" : "make -C " + place + " clean";
  return "find " + place + " -name '*.o' -delete";
}

}  // namespace autobuild
