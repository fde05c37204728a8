#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "support/files/paths.hpp"

namespace autobuild {

// Keeps keys in the order written, so that files read well and diff well.
using Json = nlohmann::ordered_json;

// Parses JSON that may have comments and a byte-order mark. It refuses a repeated key, and more than 64
// levels of nesting. Throws UsageError, whose message begins with `origin` and names the line of a syntax
// error.
Json parse_json(std::string_view text, const std::string& origin);

// As parse_json, for a file of at most 4 MiB.
Json read_json(const fs::path& file);

// Throws UsageError unless `document` is an object whose "version" this release can read.
void require_version(const Json& document, int newest, const std::string& origin);
// The message of one of the JSON library's exceptions, without its error code.
std::string message_of(const std::exception& error);

// Bytes that are not UTF-8 are replaced. An indent of -1 gives one line.
std::string dump_json(const Json& document, int indent = 2);

}  // namespace autobuild
