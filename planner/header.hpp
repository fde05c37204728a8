#pragma once

#include "planner/plan.hpp"

namespace autobuild {

inline constexpr std::string_view header_mark = "/* Written by autobuild export.";

// The tree as a function, in one file for C, C++ and preprocessed Fortran. Every name in it begins with
// `prefix`.
std::string plan_header(const Plan& plan, const std::string& prefix);

}  // namespace autobuild
