#include "compilers/wrapper/commands/tool_name.hpp"

#include <fstream>

#include "compilers/wrapper/vocabulary.hpp"
#include "support/process/environment.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

bool is_launcher(std::string_view name) {
  return name == launcher_name || matches_any(name, vocabulary::compiler_launchers);
}

std::string resolved_name(const fs::path& file) {
  std::error_code ignored;
  return fs::canonical(file, ignored).filename();
}

}  // namespace

std::optional<Tool> tool_named(std::string_view name) {
  if (const size_t dash = name.find_last_not_of("0123456789."); dash < name.size() && name[dash] == '-') {
    name = name.substr(0, dash);
  }
  for (const std::string_view system : {"-linux-gnu-", "-redhat-linux-", "-suse-linux-"}) {
    if (name.starts_with(vocabulary::host_triple_start) && contains(name, system))
      name.remove_prefix(name.find(system) + system.size());
  }
  if (matches_any(name, vocabulary::c_compilers)) return Tool::c;
  if (matches_any(name, vocabulary::cxx_compilers)) return Tool::cxx;
  if (matches_any(name, vocabulary::fortran_compilers)) return Tool::fortran;
  if (matches_any(name, "ar gcc-ar llvm-ar")) return Tool::ar;
  if (matches_any(name, "ranlib gcc-ranlib llvm-ranlib")) return Tool::ranlib;
  if (matches_any(name, "nm gcc-nm llvm-nm")) return Tool::nm;
  if (is_launcher(name)) return Tool::launcher;
  return std::nullopt;
}

std::optional<Language> language_of(Tool tool) {
  for (const Language language : all_languages) {
    if (compiler_of(language) == tool) return language;
  }
  return std::nullopt;
}

Tool compiler_of(Language language) {
  return language == Language::c ? Tool::c : language == Language::cxx ? Tool::cxx : Tool::fortran;
}

bool is_stand_in(const fs::path& file) {
  const std::string name = resolved_name(file);
  return name == "autobuild-wrapper" || is_launcher(name);
}

bool wraps_a_compiler(const fs::path& file) {
  if (!matches_any(file.filename().string(), "cc c++ f77 f95")) return false;
  if (const std::string cray = variable("CRAYPE_DIR"); !cray.empty() && is_within(file, cray)) return true;
  std::ifstream stream(file, std::ios::binary);
  return stream.get() == '#' && stream.get() == '!';
}

Family family_of(const fs::path& compiler) {
  std::error_code ignored;
  const fs::path resolved = fs::canonical(compiler, ignored);
  const std::string name = resolved.filename();
  if (matches_any(name, "icx icpx ifx")) return Family::intel;
  if (matches_any(name, "nvc nvc++ nvfortran")) return Family::nvhpc;
  if (!contains(name, "clang") && !contains(name, "flang")) return Family::gcc;
  // AMD's compilers have Clang's names, in a folder such as aocc-compiler-5.0.0/bin.
  return resolved.parent_path().parent_path().filename().string().starts_with("aocc") ? Family::aocc
                                                                                      : Family::clang;
}

}  // namespace autobuild
