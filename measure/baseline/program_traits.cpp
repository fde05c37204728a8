#include "measure/baseline/program_traits.hpp"

#include "compilers/wrapper/commands/command_line.hpp"
#include "features/symbols.hpp"
#include "project/binaries/elf_file.hpp"
#include "support/files/files.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

struct TraitSign {
  bool ProgramTraits::* trait;
  Pattern pattern;
};

const std::vector<TraitSign>& symbol_signs() {
  static const std::vector<TraitSign> signs{
      {&ProgramTraits::reads_errno, Pattern("^(errno|__errno_location|perror|v?(err|warn)|error|error_at_"
                                            "line|dlm?open|_gfortran_[gip]err.*)$")},
      {&ProgramTraits::uses_exceptions,
       Pattern("(?i)^fe(enable|test|hold)except|^fe[gs]et(env|exceptflag)|^_gfortran_set_fpe|ieee_exc")},
      {&ProgramTraits::reports_exceptions, Pattern("^_gfortran_(error_)?stop_|^_FortranAStop")},
      {&ProgramTraits::calls_pow, Pattern("^powf?$")},
      {&ProgramTraits::calls_vector_maths, Pattern("^_ZGV[a-z][MN]")}};
  return signs;
}

const std::vector<TraitSign>& c_signs() {
  static const std::vector<TraitSign> signs{
      {&ProgramTraits::reads_errno, Pattern(R"((printf|syslog)\s*\([^;]*%m)")},
      {&ProgramTraits::uses_exceptions,
       Pattern(R"(\bfe(enable|test|hold)except\b|_mm_[gs]etcsr|_MM_[GS]ET_EXCEPTION|ldmxcsr|_FPU_SETCW)")},
      {&ProgramTraits::has_simd_reductions,
       Pattern(R"(\bomp\b(?:[^\n]|\\\n)*\bsimd\b(?:[^\n]|\\\n)*reduction)")},
      {&ProgramTraits::calls_pow, Pattern(R"(\bpowf?\s*\()")},
      {&ProgramTraits::has_constant_bases, Pattern(R"(\bpowf?\s*\(\s*[\d.]+f?\s*,)")},
      {&ProgramTraits::has_reductions, Pattern(R"(\bomp\b(?:[^\n]|\\\n)*reduction)")},
      {&ProgramTraits::tests_target_macros,
       Pattern(
           R"((?s)include\s*[<"](\w+/)?(Eigen/|xsimd/|experimental/simd|vectorclass|blaze/|Vc/)|FP_FAST_FMA|__FMA__|)"
           R"(__(AVX|SSE3|SSSE3|SSE4|ARM_FEATURE_SVE).*(_(add|mul|fmadd|hadd|dp|rcp|rsqrt)\d*_p[sd]|_f32|_f64)\b)")},
      {&ProgramTraits::has_fusing_functions,
       Pattern(R"(\btarget(_clones)?\s*\(+\s*"[^)]*(fma|arch=|avx512))")}};
  return signs;
}

const std::vector<TraitSign>& fortran_signs() {
  // Each pattern is anchored before any "!", so that a comment does not count.
  const auto code = [](const std::string& pattern) { return Pattern("(?im)^[^!\\n]*(" + pattern + ")"); };
  static const std::vector<TraitSign> signs{
      {&ProgramTraits::uses_exceptions, code("ieee_(get|set)_(flag|halting_mode|status|rounding_mode)")},
      {&ProgramTraits::calls_maths,
       code(R"(\b[ad]?(a?(sin|cos|tan)h?|atan2|exp|log|log10|erfc?|hypot)\s*\(|\*\*)")},
      {&ProgramTraits::has_simd_reductions, Pattern(R"((?i)\$omp[^\n]*\bsimd\b([^\n]|&\s*\n)*reduction)")},
      {&ProgramTraits::has_reductions, Pattern(R"((?i)\$omp[^\n]*reduction)")},
      {&ProgramTraits::uses_random_numbers, code(R"(\bcall\s+(random_number|srand)\b|\bi?rand\s*\()")},
      {&ProgramTraits::uses_rounding_intrinsics,
       code(R"(\bcomplex\b|[\w)]\s*\*\*\s*([(a-z013-9.]|2[\d.])|)"
            R"(\b(sum|product|dot_product|matmul|norm2|erfc_scaled|modulo)\s*\()")},
      {&ProgramTraits::uses_list_directed_output,
       code(R"(\bprint\s*\*|\bwrite\s*\([^,\n]*,\s*(fmt\s*=\s*)?\*|\bnamelist\b|\bg0\b)")},
      {&ProgramTraits::has_high_powers, code(R"([\w)]\s*\*\*\s*\(?-?([4-9]|[1-9]\d+|\d\.))")}};
  return signs;
}

void add_signs(const std::vector<TraitSign>& signs, std::string_view text, ProgramTraits& traits) {
  for (const auto& [trait, pattern] : signs) traits.*trait = traits.*trait || pattern.found_in(text);
}

}  // namespace

void add_binary_traits(const fs::path& binary, ProgramTraits& traits) {
  ElfFile file(binary);
  std::vector<ElfSymbol> symbols = file.symbols(SHT_DYNSYM);
  std::erase_if(symbols,
                [](const ElfSymbol& each) { return each.entry.st_shndx != SHN_UNDEF || each.name.empty(); });
  // A static executable holds the library functions that it uses. Once it is stripped, nothing is known.
  if (symbols.empty()) symbols = file.symbols(SHT_SYMTAB);
  traits.calls_maths = traits.calls_maths || symbols.empty();
  // Whoever calls a shared library may look at errno and the exception flags afterwards.
  if (symbols.empty() || contains(binary.filename().string(), ".so"))
    traits.reads_errno = traits.reports_exceptions = true;
  for (const ElfSymbol& symbol : symbols) {
    add_signs(symbol_signs(), symbol.name, traits);
    traits.calls_maths = traits.calls_maths || is_math_function(symbol.name);
  }
}

void add_source_traits(const fs::path& source, ProgramTraits& traits) {
  if (!fs::is_regular_file(source)) return;
  // The patterns are for bytes of any encoding, and all that they look for is ASCII.
  std::string text = read_file(source);
  std::ranges::replace_if(text, [](unsigned char c) { return c >= 0x80; }, '?');
  const bool included = matches_any(lowercase(source.extension().string()), ".inc .fi .fh");
  const bool fortran = language_of_file(source.string()) == Language::fortran;
  if (fortran || included) add_signs(fortran_signs(), text, traits);
  if (!fortran) add_signs(c_signs(), text, traits);
}

std::vector<fs::path> visible_files(const fs::path& root) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied), end;
       entry != end; ++entry) {
    std::error_code unreadable;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(unreadable)) {
      files.push_back(entry->path());
    }
  }
  return files;
}

}  // namespace autobuild
