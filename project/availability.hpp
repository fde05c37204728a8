#pragma once

// What this machine and this project have of what the settings declare.

#include "project/settings.hpp"

namespace autobuild {

// Why the platform cannot run here. Empty if it can.
std::string why_missing(const Platform& platform, const Settings& settings, const fs::path& root);

// The files that an input's patterns match, relative to `root`. Throws UsageError for one that matches none.
Words files_of(const Input& input, const fs::path& root);

// Marks the platforms that are missing, and gives each file input its usual file.
void examine_declarations(Settings& settings, const fs::path& root);

}  // namespace autobuild
