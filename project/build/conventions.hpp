#pragma once

#include "compilers/wrapper/build_record.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// Marks the feature tests that a Makefile runs by itself, which cannot be recognised by name. Either their
// source is gone when the build is over, or they failed with their output discarded. Returns their sources,
// relative to `tree`, and removes the steps that only preprocess.
Words mark_hidden_probes(std::vector<BuildStep>& steps, const fs::path& tree);

// The compilations of source files that are not probes.
std::vector<BuildStep> units_of(const std::vector<BuildStep>& steps);

// These find what the exit status does not show, since make can exit with 0 after a failed compilation, or
// skip one that the baseline had. Each returns the end of a sentence about the build, or nothing.
std::string failed_step(const std::vector<BuildStep>& steps, const fs::path& tree);
std::string skipped_step(const std::vector<BuildStep>& steps, const std::vector<BuildStep>& baseline,
                         const fs::path& tree);

// The sources that have a command to themselves, relative to the project.
Words separate_sources(const std::vector<BuildStep>& steps, const fs::path& tree);

// Finds what is usual among the baseline's steps, and which steps differ from that. There must be at least
// one translation unit.
Conventions conventions_of(const std::vector<BuildStep>& steps, const fs::path& tree);

}  // namespace autobuild
