#pragma once

#include "planner/plan.hpp"

namespace autobuild {

// The constraints that depend on the input, for one variant, as a condition in C or Fortran. It is empty if
// there are none. `parameters` has the name of each axis's argument: a number, or the position of a category.
std::string constraint_code(const Plan& plan, size_t variant,
                            const std::map<std::string, std::string>& parameters, bool fortran);

// A number as a literal of double precision, with the language's letter for the exponent.
std::string real_text(double number, char exponent);

}  // namespace autobuild
