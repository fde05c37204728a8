#pragma once

#include "compilers/wrapper/build_record.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// Marks the feature tests that a Makefile runs by itself, which no name gives away: their source is gone
// when the build is over, or they failed where nobody would see it. Gives their sources, relative to `tree`.
Words mark_hidden_probes(std::vector<BuildStep>& steps, const fs::path& tree);

// The compilations of source files that are not probes.
std::vector<BuildStep> units_of(const std::vector<BuildStep>& steps);

// What is usual among the baseline's units.
Conventions conventions_of(const std::vector<BuildStep>& units);

}  // namespace autobuild
