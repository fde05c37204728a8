#include "compilers/wrapper/rewriting/rewrite.hpp"

#include <utility>

#include "compilers/wrapper/commands/step_name.hpp"
#include "compilers/wrapper/rewriting/departures.hpp"
#include "compilers/wrapper/rewriting/gcc_profile_names.hpp"
#include "compilers/wrapper/vocabulary.hpp"

namespace autobuild {
namespace {

using namespace vocabulary;

// Flags that the other family rejects, and whose absence leaves the program's meaning alone.
constexpr std::string_view only_for_gcc =
    "-fipa-* -fno-ipa-* -ftree-* -fno-tree-loop-* -fno-tree-pre -fgraphite* -fdump-tree-* -fdump-rtl-* "
    "-fdump-ipa-* -fselective-scheduling* -fsel-sched-* -fsplit-ivs-in-unroller "
    "-floop-* -fpredictive-commoning -fvect-cost-model* -fsimd-cost-model* -fopt-info* -fno-gcse -fgcse* "
    "-fno-crossjumping -fsched* -fsplit-loops -fsplit-paths -fvariable-expansion-in-unroller -fanalyzer "
    "-fconserve-stack -fno-var-tracking* -fvar-tracking* -fconcepts-diagnostics-depth=* -fdiagnostics-urls* "
    "-fno-aggressive-loop-optimizations -fno-lifetime-dse -flifetime-dse* -fmax-errors=* --param --param=* "
    "-static-libasan -static-libubsan -static-libtsan -static-liblsan";
constexpr std::string_view only_for_clang =
    "-fcolor-diagnostics -fno-color-diagnostics -ferror-limit=* -Qunused-arguments -Rpass* -fvectorize "
    "-fslp-vectorize -fno-limit-debug-info -mllvm";
// Flang already does by default what most of these flags ask of GFortran.
constexpr std::string_view not_for_flang =
    "-ffree-line-length-* -fbacktrace -fno-backtrace -fallow-argument-mismatch -fallow-invalid-boz "
    "-fcray-pointer -fcoarray=single "
    "-fno-range-check -frecursive -fno-second-underscore -fdollar-ok -ffpe-summary=* -std=* -pipe -pedantic "
    "-ftree-vectorize -fstrict-aliasing -fdiagnostics-* -fpreprocessed -fprefetch-loop-arrays "
    "-finline-functions -ffile-prefix-map=* -fdebug-prefix-map=* -fmacro-prefix-map=*";

// What must change in commands that were written for another family of compilers than the recipe's.
struct Dialect {
  std::string rejected;  // patterns
  bool rejects_warnings = false;
  bool needs_leniency = false;
  // Intel's and NVIDIA's Fortran have names of their own for where modules go, and for the preprocessor.
  bool renames_modules = false;
  bool renames_preprocessor = false;
  bool renames_fixed_form = false;  // Flang knows no language called f77.
};

bool is_warning(std::string_view flag) {
  return flag.starts_with("-W") && !matches_any(flag, "-Wl,* -Wa,* -Wp,*");
}

bool is_rejected(const std::string& flag, const Dialect& dialect) {
  return (dialect.rejects_warnings && is_warning(flag)) || matches_any(flag, dialect.rejected);
}

void add(Words& words, const Argument& argument, const Dialect& dialect) {
  if (dialect.renames_modules && argument.text.starts_with("-J"))
    return append(words, {"-module", argument.value.value_or(argument.text.substr(2))});
  if (dialect.renames_fixed_form && argument.text == "-x" && argument.value.value_or("").starts_with("f77"))
    return append(words, {"-ffixed-form", "-x", "f95" + argument.value.value().substr(3)});
  words.push_back(dialect.renames_preprocessor && argument.text == "-cpp" ? "-fpp" : argument.text);
  if (argument.value) words.push_back(*argument.value);
}

const Words& our_flags(const CommandLine& line, Language driver, const Recipe& recipe,
                       const fs::path& directory) {
  static const Words none;
  if (line.sources.size() == 1) {
    const auto own = recipe.flags.files.find(name_in_project(line.sources.front(), recipe.root, directory));
    if (own != recipe.flags.files.end()) return own->second;
  }
  const auto usual = recipe.flags.compile.find(driver);
  return usual != recipe.flags.compile.end() ? usual->second : none;
}

bool chooses_target(const Argument& argument) {
  return matches_any(argument.text, "-m* -tp=*") && !matches_any(argument.text, not_for_the_target);
}

bool is_replaced(const Argument& argument, const Recipe& recipe) {
  const std::string joint = argument.text == "--param" ? "=" : "";
  return matches_any(argument.text + joint + argument.value.value_or(""), recipe.flags.replaces);
}

Words profile_flags(const Recipe& recipe, Language driver) {
  const auto& [mode, folder] = recipe.profile;
  if (mode == ProfileMode::none) return {};
  const bool use = mode == ProfileMode::use;
  if (!is_clang_based(recipe.family)) {
    return use ? Words{"-fprofile-use=" + gcc_profile_folder(), "-fprofile-correction"}
               : Words{"-fprofile-generate=" + gcc_counts_folder(folder)};
  }
  // Flang takes no folder. The training run gets it from LLVM_PROFILE_FILE.
  Words flags{use                           ? "-fprofile-use=" + (folder / merged_profile).string()
              : driver == Language::fortran ? "-fprofile-generate"
                                            : "-fprofile-generate=" + folder.string()};
  if (!recipe.context_profile.empty())
    flags.push_back("-fcs-profile-generate=" + recipe.context_profile.string());
  return flags;
}

Words tuned_flags(const CommandLine& line, Language driver, const Recipe& recipe, const fs::path& directory,
                  const Departures& departures) {
  Words words;
  bool before_feature = false;
  for (const Argument& argument :
       parse_command_line(our_flags(line, driver, recipe, directory), driver).arguments) {
    // Flang is told of an instruction set as "-Xflang -target-feature -Xflang +avx2".
    const bool is_feature = std::exchange(before_feature, argument.value == "-target-feature");
    const bool for_target = is_feature || before_feature || chooses_target(argument);
    if ((departures.level && is_level(argument.text)) || (departures.target && for_target) ||
        (departures.no_lto && matches_any(argument.text, asks_for_lto)))
      continue;
    if (line.has("-shared") && matches_any(argument.text, sets_the_rounding_mode)) {
      if (!line.sources.empty()) append(words, split(parts_of_fast_math));
      continue;
    }
    add(words, argument, {});
  }
  return words;
}

// Lets the program find its compiler's runtime libraries, with no module loaded. The older kind of entry,
// DT_RPATH, also holds against the LD_LIBRARY_PATH of another compiler's module. A link that has entries of
// its own keeps their kind.
Words run_path_flags(const CommandLine& line, const Recipe& recipe) {
  if (recipe.runtime_folders.empty() || line.mode != CommandLine::Mode::link || line.has("-r") ||
      line.has(static_linking))
    return {};
  Words flags;
  for (const std::string& folder : recipe.runtime_folders) flags.push_back("-Wl,-rpath," + folder);
  const auto has_entry = [](const Argument& each) {
    return contains(each.text + each.value.value_or(""), "-rpath");
  };
  if (std::ranges::none_of(line.arguments, has_entry)) flags.emplace_back("-Wl,--disable-new-dtags");
  return flags;
}

// All that the recipe puts before the project's own flags.
Words added_flags(const CommandLine& line, Language driver, const Recipe& recipe, const fs::path& directory,
                  const Departures& departures) {
  const bool links = line.mode == CommandLine::Mode::link;
  Words words;
  if (!departures.untuned || line.sources.empty()) {
    words = tuned_flags(line, driver, recipe, directory, departures);
  } else if (recipe.flags.semantics.contains(driver)) {
    words = recipe.flags.semantics.at(driver);
  }
  // Any link may include instrumented objects, and then needs the run-time library for PGO.
  const bool needs_counters =
      links && recipe.profile.mode == ProfileMode::generate && !line.has(other_environments);
  if (line.makes_code() && (!departures.untuned || needs_counters))
    append(words, profile_flags(recipe, driver));
  if (links) append(words, recipe.flags.link);
  append(words, run_path_flags(line, recipe));
  for (const std::string& flag : line.links_a_program() ? recipe.flags.program : Words()) {
    if (!departures.untuned || (flag == "-pie" && !line.has(other_environments))) words.push_back(flag);
  }
  if (recipe.conventions.only_executables && line.has(makes_library_code))
    std::erase_if(words, [](const std::string& flag) { return matches_any(flag, only_for_executables); });
  return words;
}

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
          .renames_preprocessor = fortran && family == Family::intel,
          .renames_fixed_form = fortran && family == Family::clang};
}

}  // namespace

Words translate(const CommandLine& line, Language driver, const Recipe& recipe) {
  const Dialect dialect = dialect_of(driver, recipe);
  Words words;
  if (dialect.needs_leniency && !line.inputs.empty()) words = split(clang_leniency);
  append(words, run_path_flags(line, recipe));
  for (const Argument& argument : line.arguments) {
    if (!is_rejected(argument.text, dialect)) add(words, argument, dialect);
  }
  return words;
}

Words rewrite(const CommandLine& line, Language driver, const Recipe& recipe, const fs::path& directory) {
  if (line.mode != CommandLine::Mode::link && line.sources.empty())
    return translate(line, driver, recipe);  // assembly
  const Departures departures = departures_of(line, recipe, directory);
  // Our flags go first and the conflicting ones are removed, so that a narrower flag of the project's, such
  // as -mno-fma or -fno-tree-vectorize, takes precedence.
  Words words = added_flags(line, driver, recipe, directory, departures);
  const Dialect dialect = dialect_of(driver, recipe);
  if (dialect.needs_leniency) append(words, split(clang_leniency));
  if (is_clang_based(recipe.family) && driver != Language::fortran) words.emplace_back("-Qunused-arguments");
  // In GCC an explicit flag such as -fno-finite-math-only overrides -Ofast wherever it stands. With the flags
  // that replace -Ofast, it must come later.
  const bool fast = line.level == "-Ofast";
  if (fast) words.emplace_back(departures.level ? "-Ofast" : "-ffast-math");

  for (const Argument& argument : line.arguments) {
    const std::string& flag = argument.text;
    if (is_level(flag) && (!departures.level || fast)) continue;
    const bool own =
        (departures.target && flag.starts_with("-m")) || (departures.no_lto && flag == "-fno-lto");
    // Different optimisations produce different warnings, which must not fail the build.
    const bool fatal_warning = matches_any(flag, fatal_warnings);
    if (fatal_warning || is_rejected(flag, dialect) || (is_replaced(argument, recipe) && !own)) continue;
    add(words, argument, dialect);
  }
  return words;
}

}  // namespace autobuild
