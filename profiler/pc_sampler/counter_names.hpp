#pragma once

// Which functions can mark a program's progress, and under what name. Every build of a program must call such
// a function equally often, and must know it by the same name.

#include "profiler/pc_sampler/sampler_protocol.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// The name under which a function of the project's own is counted, or nothing if it is not.
inline std::string own_counter_name(std::string_view symbol) {
  // A specialised copy stands for its function. A part that was split off does not.
  for (const std::string_view part : {".part", ".cold", "omp_fn", "omp_outlined", "..omp_par", " "}) {
    if (contains(symbol, part)) return "";
  }
  symbol = symbol.substr(0, symbol.find('.'));
  // Flang links its run-time library into the program.
  if (matches_any(symbol, "_FortranAioBeginExternalListOutput _FortranAioBeginExternalFormattedOutput"))
    return "_gfortran_st_write";
  // Flang's name for a module's procedure becomes GFortran's.
  if (const size_t procedure = symbol.find('P');
      symbol.starts_with("_QM") && procedure != std::string_view::npos)
    return "__" + std::string(symbol.substr(3, procedure - 3)) + "_MOD_" +
           std::string(symbol.substr(procedure + 1));
  return std::string(symbol);
}

// The same for a function of a shared library. Compilers add and remove calls to many of these.
inline std::string library_counter_name(std::string_view symbol, std::string_view library) {
  if (matches_any(
          symbol,
          "printf fprintf vprintf vfprintf __printf_chk __fprintf_chk __vprintf_chk __vfprintf_chk puts "
          "fputs putchar putc fputc fwrite _ZNSo9_M_insert* _ZNSolsEi _ZSt16__ostream_insert* _ZStlsI*"))
    return output_counter;
  if (matches_any(symbol, "GOMP_parallel __kmpc_fork_call")) return "@parallel";
  if (matches_any(symbol, "_Znwm _Znam _gfortran_st_write")) return std::string(symbol);
  if (matches_any(symbol, "_* mem* str* stp* bcmp bzero calloc sprintf snprintf GOMP_* omp_*") ||
      contains(library, "/libm.") || contains(library, "/libmvec."))
    return "";
  return std::string(symbol);
}

}  // namespace autobuild
