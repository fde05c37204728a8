#pragma once

#include <cstdint>
#include <string>

namespace autobuild {

// Reads "32KiB", "1.5 GB" and "4096". As for caches and memory, each unit is 1,024 of the one before, however
// it is spelled. Throws UsageError, which begins with `origin`, for anything else and for less than 64 bytes.
uint64_t parse_size(const std::string& text, const std::string& origin);

// Three significant digits: "32 KiB", "1.5 GiB".
std::string format_size(double bytes);

}  // namespace autobuild
