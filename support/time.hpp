#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace autobuild {

using Seconds = std::chrono::duration<double>;

// Time on a clock that never steps. Only differences mean anything.
inline Seconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

// Reads "35s", "10 min", "1h30m", "250ms", or a bare number of seconds. Zero is not a duration.
std::optional<Seconds> parse_duration(std::string_view text);

// Rounds up to what a person would type, and parse_duration reads: "45s", "2m10s", "1h05m".
std::string format_duration(Seconds duration);

// Three significant digits: "412 ms", "1.25 s".
std::string format_time(Seconds time);

}  // namespace autobuild
