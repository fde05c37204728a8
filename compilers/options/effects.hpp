#pragma once

#include <array>
#include <set>
#include <string_view>

namespace autobuild {

// What an option can change about a program, on any input.
enum class Effect {
  speed,           // and nothing that the program can observe
  chosen,          // whatever the user's own flag or variant changes
  rounding,        // the last digits of floating-point results
  special_values,  // NaN, infinities, the sign of zero, subnormals, and where a calculation overflows
  accuracy,        // more than the last digits
  error_number,    // whether maths functions set errno
  exceptions,      // floating-point traps and exception flags
  binding,         // whether a library's functions are looked up at the start, or when they are first called
  interposition,   // whether another library can stand in for a function
  memory,          // peak memory, and what fresh or freed memory holds
  libraries,       // which libraries must be installed, and whether their updates arrive
  hardening,
  linked_code,      // It rewrites the executable without its source, and may misread code that never ran.
  own_objects,      // It takes away the plain object files or .dwo files that the project asks for.
  untrained_speed,  // It turns an optimisation off for all code, though another input may need it.
};

using Effects = std::set<Effect>;

// Completes the sentence "It can change ...".
constexpr std::string_view name_of(Effect effect) {
  constexpr std::array names{"speed",
                             "what you chose",
                             "rounding",
                             "NaN, infinities and tiny values",
                             "accuracy",
                             "errno",
                             "floating-point traps",
                             "lazy binding",
                             "symbol interposition",
                             "memory use",
                             "the libraries needed",
                             "hardening",
                             "code that the workload never ran, if it is misread",
                             "what your build's -fno-lto or -gsplit-dwarf asks for",
                             "the speed of code that the workload never ran"};
  return names.at(static_cast<size_t>(effect));
}

}  // namespace autobuild
