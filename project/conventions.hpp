#pragma once

#include "compilers/wrapper/build_record.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// Marks the feature tests that a Makefile runs by itself, which no name gives away: their source is gone
// when the build is over, or they failed where nobody would see it. Gives their sources, relative to `tree`.
// Takes out the steps that only preprocess.
Words mark_hidden_probes(std::vector<BuildStep>& steps, const fs::path& tree);

// The compilations of source files that are not probes.
std::vector<BuildStep> units_of(const std::vector<BuildStep>& steps);

// What the exit status does not tell: make can exit 0 after a failed compilation, or skip one that the
// baseline had. Each gives the end of a sentence about the build, or nothing.
std::string failed_step(const std::vector<BuildStep>& steps, const fs::path& tree);
std::string skipped_step(const std::vector<BuildStep>& steps, const std::vector<BuildStep>& baseline,
                         const fs::path& tree);

// The sources that have a command to themselves, relative to the project.
Words separate_sources(const std::vector<BuildStep>& steps, const fs::path& tree);

// What is usual among the baseline's steps, which include at least one unit, and which of them depart from
// it.
Conventions conventions_of(const std::vector<BuildStep>& steps, const fs::path& tree);

}  // namespace autobuild
