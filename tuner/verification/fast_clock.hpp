#pragma once

namespace autobuild {

// One baseline run sees clocks that go this many times too fast, on a date that differs in every field.
// What changes in its output is what comes from a clock, however coarsely that is printed.
inline constexpr double clock_speed = 61.7;
inline constexpr long clock_setback_seconds = 403L * 86400 + 5L * 3600 + 1234;

}  // namespace autobuild
