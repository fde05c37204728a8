#include "compilers/toolchains/supported_flags.hpp"

#include "compilers/options/semantics.hpp"
#include "compilers/options/user_options.hpp"
#include "compilers/toolchains/target.hpp"
#include "compilers/wrapper/commands/command_line.hpp"

namespace autobuild {
namespace {

// BOLT does not split functions, because that would put a jump before each block that the workload never ran.
constexpr std::string_view bolt_options =
    "-reorder-blocks=ext-tsp -reorder-functions=cdsort -update-debug-sections";

std::vector<OptionRow> all_rows_of(const Configuration& configuration) {
  std::vector<OptionRow> rows;
  for (const OptionRow* row : rows_of(configuration)) rows.push_back(*row);
  for (const auto& [option, value] : configuration.options) {
    if (option.starts_with(user_option)) rows.push_back(user_row(value));
  }
  return rows;
}

bool is_for_linker(const std::string& flag) { return matches_any(flag, "-Wl,* -L*"); }

// The flags that keep the semantics come after the -O level, which resets some of them, and before the
// options that may relax them.
Words compile_flags(const SupportedFlags& supported, const std::vector<OptionRow>& rows, Language language,
                    const std::string& file = "") {
  Words words;
  for (const OptionRow& row : rows) {
    if (row.option == "level") append(words, supported.flags_of(row, language));
  }
  // GCC's -O2 leaves most loops scalar, which would slow the loops that the workload never ran.
  const bool has_profile = std::ranges::count(rows, "pgo", &OptionRow::option) > 0;
  if (supported.baseline_vectorises && supported.toolchain.family == Family::gcc && is_among("-O2", words) &&
      !has_profile)
    append(words, {"-ftree-vectorize", "-fvect-cost-model=dynamic"});
  const Flags& semantics = supported.semantics;
  if (semantics.files.contains(file)) {
    append(words, semantics.files.at(file));
  } else if (semantics.compile.contains(language)) {
    append(words, semantics.compile.at(language));
  }
  const auto narrows_target = [](const std::string& flag) {
    return matches_any(flag, without_fused_instructions);
  };
  Words narrowing;
  std::ranges::copy_if(words, std::back_inserter(narrowing), narrows_target);
  std::erase_if(words, narrows_target);
  for (const OptionRow& row : rows) {
    if (row.scope != Scope::link && row.option != "level") append(words, supported.flags_of(row, language));
    if (row.option == "target") append(words, narrowing);
    // BOLT cannot rejoin a function that GCC has split into hot and cold parts.
    if (row.option == "bolt" && supported.toolchain.family == Family::gcc)
      words.emplace_back("-fno-reorder-blocks-and-partition");
  }
  std::erase_if(words, is_for_linker);
  return words;
}

// With LTO the linker generates the code, and Clang's driver does not pass -mllvm options on to it.
Words flags_for_lto(const Words& flags, bool thin) {
  Words words{"-fuse-ld=lld"};
  for (size_t at = 0; at + 1 < flags.size(); ++at) {
    if (flags[at] != "-mllvm") continue;
    // PGO data is read before the link. Polly has also run by then, unless the LTO is thin.
    const std::string& option = flags[at + 1];
    if (option.starts_with("-static-func") || (!thin && option.starts_with("-polly"))) continue;
    // -Wl would split it at its commas.
    append(words,
           contains(option, ",") ? Words{"-Xlinker", "--mllvm=" + option} : Words{"-Wl,-mllvm," + option});
  }
  return words;
}

}  // namespace

Words SupportedFlags::flags_of(const OptionRow& row, Language language) const {
  const Family family = toolchain.family;
  if (rejected.contains({{row.option, row.value, ""}, language == Language::cxx ? Language::c : language}))
    return {};
  if (family == Family::gcc && toolchain.major < row.since_gcc) return {};
  if (row.option == "pgo" && is_clang_based(family) && toolchain.profdata.empty()) return {};
  const std::string& flags = row.flags.of(family, language);
  if (flags != "{target}") return split(flags);
  return language == Language::fortran ? target_for_fortran(family, target) : target;
}

bool SupportedFlags::offers(const OptionRow& row) const {
  if (row.scope >= Scope::cuda) return true;
  const auto has_it = [&](Language language) { return !flags_of(row, language).empty(); };
  return row.scope == Scope::program ? std::ranges::all_of(languages, has_it)
                                     : std::ranges::any_of(languages, has_it);
}

std::string SupportedFlags::flag_for(const Choice& choice) const {
  const auto& [option, value, file] = choice;
  const OptionRow* row = find_row(option, value);
  if (option.starts_with(variant_option)) return describe(choice);
  if (option == compiler_option) return value;
  if (row == nullptr) return value == left_out ? "no " + option : value;
  if (!row->flags.foreign.empty()) return row->flags.foreign;
  if (option == "pgo") return value == "on" ? "-fprofile-use" : "-fprofile-use (context-sensitive)";
  if (option == "bolt") return "BOLT";
  if (option == "heap" || option == "blas") return value == "huge" ? "huge pages" : "-l" + value;
  for (const Language language : languages) {
    if (const Words flags = flags_of(*row, language); !flags.empty())
      return option == "target" ? flags.front() : join(flags);
  }
  return option;
}

Flags SupportedFlags::spell(const Configuration& whole) const {
  const Configuration configuration = whole.with_one_compiler();
  Flags flags{.semantics = semantics.semantics, .replaces = std::string(always_replaced)};
  if (!semantics.replaces.empty()) flags.replaces += " " + semantics.replaces;
  const std::vector<OptionRow> rows = all_rows_of(configuration);
  const Language first = *languages.begin();
  for (const Language language : languages) flags.compile[language] = compile_flags(*this, rows, language);
  if (configuration.has("lto") && is_clang_based(toolchain.family))
    flags.link = flags_for_lto(flags.compile.at(first), configuration.has("lto", "thin"));
  for (const OptionRow& row : rows) {
    for (const std::string& flag : flags_of(row, first)) {
      if (row.scope == Scope::link) flags.program.push_back(flag);
      if (row.scope != Scope::link && is_for_linker(flag)) flags.link.push_back(flag);
    }
    if (!row.replaces.empty()) flags.replaces += " " + row.replaces;
  }
  append(flags.link, semantics.link);
  if (!configuration.has("static")) append(flags.program, semantics.program);
  // With LTO the link vectorises Fortran's loops, whichever driver runs it.
  if (configuration.has("lto") && languages.size() > 1 && languages.contains(Language::fortran) &&
      is_among(no_vector_maths, flags.compile.at(Language::fortran)))
    flags.link.emplace_back(no_vector_maths);
  flags.files = semantics.files;
  for (const auto& [file, options] : configuration.files) flags.files[file] = {};
  for (auto& [file, words] : flags.files) {
    words = compile_flags(*this, all_rows_of(configuration.of_file(file)),
                          language_of_file(file).value_or(first), file);
  }
  if (configuration.has("bolt")) flags.bolt = split(bolt_options);
  return flags;
}

}  // namespace autobuild
