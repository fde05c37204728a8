#pragma once

// Checks which of the platforms and input files that the settings declare exist on this machine.

#include "project/settings/settings.hpp"

namespace autobuild {

// Why the platform cannot run here. Empty if it can.
std::string why_missing(const Platform& platform, const Settings& settings, const fs::path& root);

// The files that an input's patterns match, relative to `root`. Throws UsageError for one that matches none.
Words files_of(const Input& input, const fs::path& root);

// Marks the platforms that are missing, and gives each file input its usual file.
void examine_declarations(Settings& settings, const fs::path& root);

}  // namespace autobuild
