#include "compilers/wrapper/rewrite.hpp"

#include "compilers/wrapper/vocabulary.hpp"

namespace autobuild {
namespace {

using namespace vocabulary;

// Flags that the other family rejects, and whose absence leaves the program's meaning alone.
constexpr std::string_view only_for_gcc =
    "-fipa-* -fno-ipa-* -ftree-loop-* -fno-tree-loop-* -ftree-pre -fno-tree-pre -ftree-partial-pre "
    "-fgraphite* "
    "-floop-* -fpredictive-commoning -fvect-cost-model* -fsimd-cost-model* -fopt-info* -fno-gcse -fgcse* "
    "-fno-crossjumping -fsched* -fsplit-loops -fsplit-paths -fvariable-expansion-in-unroller -fanalyzer "
    "-fconserve-stack -fno-var-tracking* -fvar-tracking* -fconcepts-diagnostics-depth=* -fdiagnostics-urls* "
    "-fno-aggressive-loop-optimizations -fno-lifetime-dse -flifetime-dse* -fmax-errors=* --param --param=*";
constexpr std::string_view only_for_clang =
    "-fcolor-diagnostics -fno-color-diagnostics -ferror-limit=* -Qunused-arguments -Rpass* -fvectorize "
    "-fslp-vectorize -fno-limit-debug-info -mllvm";
// Flang does without being asked what most of these ask of GFortran.
constexpr std::string_view not_for_flang =
    "-ffree-line-length-* -fbacktrace -fno-backtrace -fallow-argument-mismatch -fallow-invalid-boz "
    "-fcray-pointer "
    "-fno-range-check -frecursive -fno-second-underscore -fdollar-ok -ffpe-summary=* -std=* -pipe -pedantic "
    "-ftree-vectorize -fstrict-aliasing -fdiagnostics-* -fpreprocessed -fprefetch-loop-arrays "
    "-finline-functions";

bool is_warning(std::string_view flag) {
  return flag.starts_with("-W") && !matches_any(flag, "-Wl,* -Wa,* -Wp,*");
}

bool is_rejected(const std::string& flag, const Dialect& dialect) {
  return (dialect.rejects_warnings && is_warning(flag)) || matches_any(flag, dialect.rejected);
}

void add(Words& words, const Argument& argument, const Dialect& dialect) {
  if (dialect.renames_modules && argument.text.starts_with("-J"))
    return append(words, {"-module", argument.value.value_or(argument.text.substr(2))});
  words.push_back(dialect.renames_preprocessor && argument.text == "-cpp" ? "-fpp" : argument.text);
  if (argument.value) words.push_back(*argument.value);
}

const Words& our_flags(const CommandLine& line, Language driver, const Recipe& recipe,
                       const fs::path& directory) {
  static const Words none;
  if (line.sources.size() == 1) {
    const fs::path source = (directory / line.sources.front().path).lexically_normal();
    const auto own = recipe.flags.files.find(source.lexically_relative(recipe.root));
    if (own != recipe.flags.files.end()) return own->second;
  }
  const auto usual = recipe.flags.compile.find(driver);
  return usual != recipe.flags.compile.end() ? usual->second : none;
}

bool is_replaced(const Argument& argument, const Recipe& recipe) {
  const std::string joint = argument.text == "--param" ? "=" : "";
  return matches_any(argument.text + joint + argument.value.value_or(""), recipe.flags.replaces);
}

// A generator with several configurations puts objects in CMakeFiles/app.dir/Release/.
std::string without_build_type(std::string object) {
  for (const std::string type : {"Release", "RelWithDebInfo", "MinSizeRel"})
    object = replace_all(object, ".dir/" + type + "/", ".dir/");
  return object;
}

// Names a compilation in the same way wherever the tree lies, and whichever generator CMake used.
// The output tells apart the static and the shared build of one source.
std::string profile_key(const CommandLine& line, const Recipe& recipe, const fs::path& directory) {
  const fs::path source = (directory / line.sources.front().path).lexically_normal();
  const fs::path named =
      line.output.empty() ? source.filename().replace_extension(".o") : fs::path(line.output);
  const std::string output = (directory / named).lexically_normal().lexically_relative(directory);
  // CMake's name for an object is unique by itself. Its source may be a preprocessed copy.
  const size_t generated = output.rfind("CMakeFiles/");
  const std::string identity = generated != std::string::npos
                                   ? without_build_type(output.substr(generated))
                                   : source.lexically_relative(recipe.root).string() + '\n' + output;
  uint32_t hash =
      2166136261U;  // FNV-1a: these names are kept in users' repositories, so it must never change
  for (const char c : identity) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  const std::string name = source.filename();
  return name.substr(0, name.find('.')) + "-" + std::to_string(hash);
}

Words profile_flags(const CommandLine& line, const Recipe& recipe, const fs::path& directory) {
  const auto& [mode, folder] = recipe.profile;
  if (mode == ProfileMode::none) return {};
  const bool use = mode == ProfileMode::use;
  if (is_clang_based(recipe.family)) {
    Words flags{use ? "-fprofile-use=" + (folder / merged_profile).string()
                    : "-fprofile-generate=" + folder.string()};
    if (!recipe.context_profile.empty())
      flags.push_back("-fcs-profile-generate=" + recipe.context_profile.string());
    return flags;
  }
  // GCC names a profile after the compilation's auxiliary files, so we name those.
  Words flags{use ? "-fprofile-use" : "-fprofile-generate"};
  if (use) flags.emplace_back("-fprofile-correction");
  if (!line.sources.empty()) {
    append(flags, {"-dumpdir", folder.string() + "/", "-dumpbase", profile_key(line, recipe, directory)});
  }
  return flags;
}

}  // namespace

Dialect dialect_of(Language driver, const Recipe& recipe) {
  const Family family = recipe.family;
  if (family == recipe.conventions.family) return {};
  const bool fortran = driver == Language::fortran;
  Words rejected;
  if (!is_clang_based(family)) rejected.emplace_back(only_for_clang);
  if (family != Family::gcc) rejected.emplace_back(only_for_gcc);
  if (family != Family::gcc && fortran) rejected.emplace_back(not_for_flang);
  return {.rejected = join(rejected),
          .rejects_warnings = !is_clang_based(family) || fortran,
          .needs_leniency = is_clang_based(family) && !fortran,
          .renames_modules = fortran && (family == Family::intel || family == Family::nvhpc),
          .renames_preprocessor = fortran && family == Family::intel};
}

Words translate(const CommandLine& line, Language driver, const Recipe& recipe) {
  const Dialect dialect = dialect_of(driver, recipe);
  Words words;
  if (dialect.needs_leniency && !line.inputs.empty()) words = split(clang_leniency);
  for (const Argument& argument : line.arguments) {
    if (!is_rejected(argument.text, dialect)) add(words, argument, dialect);
  }
  return words;
}

Words rewrite(const CommandLine& line, Language driver, const Recipe& recipe, const fs::path& directory) {
  const bool links = line.mode == CommandLine::Mode::link;
  if (!links && line.sources.empty()) return translate(line, driver, recipe);  // assembly
  const Conventions& usual = recipe.conventions;
  const bool own_level = !line.sources.empty() && !line.level.empty() && line.level != usual.level;
  const bool own_arch = !line.sources.empty() && !line.arch.empty() && line.arch != usual.arch;
  // LTO or a new target would undo what -O0 on one file is there to do.
  const bool exempt = own_level && line.level == "-O0" && !links;

  // Ours go first and the conflicting ones are taken out, so that a narrower flag of the project's,
  // such as -mno-fma or -fno-tree-vectorize, has the last word.
  Words words;
  if (exempt && recipe.flags.semantics.contains(driver)) words = recipe.flags.semantics.at(driver);
  if (!exempt) {
    for (const std::string& flag : our_flags(line, driver, recipe, directory)) {
      if (own_level && is_level(flag)) continue;
      const bool is_value = !words.empty() && words.back() == "-mllvm";
      if (own_arch && flag.starts_with("-m") && !is_value && !matches_any(flag, not_for_the_target)) continue;
      words.push_back(flag);
    }
    append(words, profile_flags(line, recipe, directory));
    if (links) append(words, recipe.flags.link);
    for (const std::string& flag : line.links_a_program() ? recipe.flags.program : Words())
      words.push_back(flag == huge_heap_flag ? recipe.huge_heap.string() : flag);
  }
  const Dialect dialect = dialect_of(driver, recipe);
  if (dialect.needs_leniency) append(words, split(clang_leniency));
  if (is_clang_based(recipe.family) && driver != Language::fortran) words.emplace_back("-Qunused-arguments");
  // In GCC an explicit flag such as -fno-finite-math-only beats -Ofast wherever it stands. Here it must come
  // later.
  const bool fast = line.level == "-Ofast";
  if (fast) words.emplace_back(own_level ? "-Ofast" : "-ffast-math");

  for (const Argument& argument : line.arguments) {
    const std::string& flag = argument.text;
    if (is_level(flag) && (!own_level || fast)) continue;
    const bool own = (own_arch || exempt) && flag.starts_with("-m");
    // Other optimisations bring other warnings.
    const bool fatal_warning = matches_any(flag, fatal_warnings);
    if (fatal_warning || is_rejected(flag, dialect) || (is_replaced(argument, recipe) && !own)) continue;
    add(words, argument, dialect);
  }
  return words;
}

}  // namespace autobuild
