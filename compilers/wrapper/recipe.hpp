#pragma once

#include <map>

#include "compilers/language.hpp"
#include "support/files/paths.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// The variable that names the recipe's file. Without it, the wrapper uses the `recipe_file` beside its shims,
// which only an export has. If there is none, it passes every command through.
inline constexpr const char* recipe_variable = "AUTOBUILD_RECIPE";
inline constexpr const char* recipe_file = "recipe";

// Among a program's flags, this stands for the object that is built from compilers/wrapper/huge_heap.c.
inline constexpr std::string_view huge_heap_flag = "{huge-heap}";

// As the `replaces` of a recipe for the project's own compilers, this makes them link dynamically.
inline constexpr std::string_view static_linking = "-static -static-pie";

// The flags of the files that a second toolchain compiles.
struct SecondFlags {
  std::string toolchain;  // "clang-19"
  std::map<std::string, Words> files;
  Words profiled;  // Those of the files that use PGO data.
  std::string replaces;
  bool operator==(const SecondFlags&) const = default;
};

// A configuration as its toolchains spell it.
struct Flags {
  std::map<Language, Words> compile;  // By the driver's language. Links get these flags too.
  // These replace `compile` for single sources, by their path in the project.
  std::map<std::string, Words> files;
  // The flags for a file that is left untuned, which only keep the baseline's semantics.
  std::map<Language, Words> semantics;
  Words link;
  Words program;         // for linking executables only
  Words bolt;            // BOLT's options, for after the link.
  std::string replaces;  // The project's own flags to remove, as patterns for matches_any.
  SecondFlags second;
  bool operator==(const Flags&) const = default;
};

// What the baseline showed to be usual in this project. A file that differs from it does so on purpose.
struct Conventions {
  Family family = Family::gcc;
  std::string level;  // "-O2"; empty if it gives none
  std::string arch;   // "-march=..."; empty if it gives none
  Words probes;       // the sources of feature tests that its build runs, relative to its root
  Words special;      // the flags for instrumentation or another environment that all of its files have
  Words own_target;   // sources that are compiled for instruction sets of their own
  // These two hold names of steps, as step_name gives them.
  Words like_debug;               // Steps that look like a debug build's, but are part of the release build.
  Words generators;               // Steps that make only programs that the build itself runs.
  bool only_executables = false;  // Whether none of its code could go into a shared library.
  // Whether it compiles real code while configuring, as a CMake project does that builds a dependency.
  bool builds_while_configuring = false;
  bool operator==(const Conventions&) const = default;
};

enum class ProfileMode { none, generate, use };

struct ProfileUse {
  ProfileMode mode = ProfileMode::none;
  fs::path folder;
  bool operator==(const ProfileUse&) const = default;
};

// What an exported file must find on the machine where it is used.
struct ExportSettings {
  std::string toolchain;   // "clang-19"
  Words modules;           // The environment modules that the toolchains came from.
  Words languages;         // The languages that the toolchain must compile.
  Words compiler_folders;  // The folders of the compilers that the project names by path.
  Words landmarks;         // Some of the project's files, by which its root is recognised.
  // Whether a processor that cannot run the target gets the project's own build.
  bool checks_processor = false;
};

// Where the second toolchain and its PGO data are.
struct SecondCompiler {
  std::map<Language, fs::path> compilers;
  std::string version;
  fs::path profile;
  bool is_required = false;  // Whether the build fails for a file that cannot safely have it.
};

// All that the wrapper needs to know for one build.
struct Recipe {
  // If empty, the project's own compilers are used, and their commands only gain the flags.
  std::map<Language, fs::path> compilers;
  Family family = Family::gcc;
  Flags flags;
  Conventions conventions;
  ProfileUse profile;  // The compiler's PGO data.
  // The folder for the counts of context-sensitive PGO, which are made while `profile` is used.
  fs::path context_profile;
  ProfileUse layout;  // BOLT's counts.
  std::string compiler_version;
  fs::path c_compiler;
  fs::path archiver;
  fs::path bolt;
  Words runtime_folders;     // As in Toolchain.
  fs::path huge_heap;        // The path of huge_heap.c.
  Words instruction_sets;    // The instruction sets that the target may use, by their names in /proc/cpuinfo.
  bool fat_objects = false;  // see fat_object.hpp
  bool configuring = false;  // every command is a probe
  fs::path root;             // The root of the tree that is being built. It is empty in an export.
  fs::path record;           // where to append what was compiled
  fs::path remarks;          // If set, the compilers write their remarks to files in this folder.
  Words kept_links;          // Binaries that a trial does not link again while they exist.
  SecondCompiler second;
  fs::path
      object_cache;  // If set, autobuild-object-cache keeps the objects of the project's own compilers there.
  fs::path cache_program;
  ExportSettings exported;
};

// A private format between autobuild and the wrapper of the same release.
std::string pack(const Recipe& recipe);
Recipe unpack_recipe(std::string_view text);

// Words that each end in a zero byte.
std::string pack_words(const Words& words);
Words unpack_words(std::string_view text);

}  // namespace autobuild
