#pragma once

#include "project/settings/settings.hpp"

namespace autobuild {

// Parses what a "properties" command printed: a JSON object, or lines such as "rows 100", "rows = 100" and
// "rows: 100". Throws UsageError, whose message begins with `origin`.
Values parse_properties(const std::string& text, const std::string& origin);

// The input's value and its properties: "bytes", and those that its command prints in the project's folder.
Values describe_file(const Input& input, const std::string& file, const fs::path& root);

// Every file of every input, described. Throws UsageError if those of one input differ in their properties.
std::vector<Values> describe_files(const Settings& settings, const fs::path& root);

}  // namespace autobuild
