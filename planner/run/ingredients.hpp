#pragma once

// The files that a kept build depends on, and whether they have changed. A list of them has each file's path
// followed by its stamp.

#include "measure/prepare.hpp"

namespace autobuild {

bool is_build_file(const fs::path& file);
// Code, a header or a build file.
bool is_source(const fs::path& file);

// Without hidden files, build folders and the settings' "data".
Words project_files(const ProjectOptions& project);

// One file as such a list.
Words stamped(const fs::path& file);

// The project's sources and folders, and the other files that the sources include or that the build names.
// The rest may be logs and results.
Words stamped_ingredients(const ProjectOptions& project, const Settings& resolved);

// What the build's steps used outside the project: sources, libraries, compilers, and the headers that those
// sources or the project's include from there. `layer` is where the build ran.
Words outside_ingredients(const ProjectOptions& project, const std::vector<BuildStep>& steps,
                          const fs::path& layer);

// Whether each file is as it was, and the project has no new source. It brings the folders' stamps up to
// date.
bool are_unchanged(Words& ingredients, const ProjectOptions& project);

// Leaves out the changed files that are no sources.
Words without_outputs(const Words& ingredients, const fs::path& root);

}  // namespace autobuild
