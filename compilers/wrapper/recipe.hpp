#pragma once

#include <map>

#include "compilers/language.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace autobuild {

// Names the file that holds the recipe. Without it the wrapper follows the `recipe_file` beside its shims,
// which only an export has, or else passes every command through.
inline constexpr const char* recipe_variable = "AUTOBUILD_RECIPE";
inline constexpr const char* recipe_file = "recipe";

// Among a program's flags, this stands for the object that is built from compilers/huge_heap.c.
inline constexpr std::string_view huge_heap_flag = "{huge-heap}";

// As `replaces` in a recipe for the project's own compilers, this has them link dynamically.
inline constexpr std::string_view static_linking = "-static -static-pie";

// A configuration as one toolchain spells it.
struct Flags {
  std::map<Language, Words> compile;   // by the driver's language; given to link steps too
  std::map<std::string, Words> files;  // in place of those, for a source relative to the project
  // For a file that is left untuned: only those that give it the baseline's semantics.
  std::map<Language, Words> semantics;
  Words link;
  Words program;         // for linking executables only
  Words bolt;            // for laying them out after the link
  std::string replaces;  // the project's flags to take out, as for matches_any
  bool operator==(const Flags&) const = default;
};

// What the baseline showed to be normal in this project. A file that departs from it does so on purpose.
struct Conventions {
  Family family = Family::gcc;
  std::string level;  // "-O2"; empty if it gives none
  std::string arch;   // "-march=..."; empty if it gives none
  Words probes;       // the sources of feature tests that its build runs, relative to its root
  Words special;      // the flags for instrumentation or another environment that all of its files have
  Words own_target;   // sources that are compiled for instruction sets of their own
  // These two hold names of steps, as step_name gives them.
  Words like_debug;  // those that look like a debug build's, and yet are part of the release build
  Words generators;  // those that make nothing but programs that the build itself runs
  bool only_executables = false;          // none of its code could go into a shared library
  bool builds_while_configuring = false;  // as a CMake project does that builds a dependency at once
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
  Words languages;         // that the toolchain must have
  Words compiler_folders;  // that the project names
  Words landmarks;         // some of the project's files, by which its root is known
  bool checks_processor =
      false;  // whether a processor that cannot run the target gets the project's own build
};

// All that the wrapper needs to know for one build.
struct Recipe {
  std::map<Language, fs::path> compilers;  // empty for the project's own, whose commands only gain the flags
  Family family = Family::gcc;
  Flags flags;
  Conventions conventions;
  ProfileUse profile;        // the compiler's
  fs::path context_profile;  // a folder to count into after inlining, while `profile` is used
  ProfileUse layout;         // BOLT's
  std::string compiler_version;
  fs::path c_compiler;
  fs::path archiver;
  fs::path bolt;
  fs::path huge_heap;        // its source
  Words instruction_sets;    // that the target may use, by their names in /proc/cpuinfo
  bool fat_objects = false;  // see fat_object.hpp
  bool configuring = false;  // every command is a probe
  fs::path root;             // of the tree that is being built; empty in an export
  fs::path record;           // where to append what was compiled
  ExportSettings exported;
};

// A private format between autobuild and the wrapper of the same release.
std::string pack(const Recipe& recipe);
Recipe unpack_recipe(std::string_view text);

// Words that each end in a zero byte.
std::string pack_words(const Words& words);
Words unpack_words(std::string_view text);

}  // namespace autobuild
