#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files/paths.hpp"

namespace autobuild {

// $XDG_CACHE_HOME/autobuild: workspaces and probe results, all of which can be made again.
fs::path cache_home();

// $XDG_DATA_HOME/autobuild: the user's dataset and models, and the wrapper's stable paths.
fs::path data_home();

// A helper executable or module that was installed with this program.
fs::path companion(const std::string& name);

// A data file or folder that was installed with this program.
fs::path shipped(const std::string& name);

bool is_executable(const fs::path& file);

// The folders of a search path such as $PATH.
std::vector<fs::path> search_folders(const std::string& search_path);

std::optional<fs::path> find_program(const std::string& name);

}  // namespace autobuild
