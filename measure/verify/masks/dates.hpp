#pragma once

// Recognises dates and times by their values in the fast experiment and in its control. Their shape proves
// nothing, since a random result such as "3:4:5" or "12:30:05" can have the same shape.

#include "measure/verify/text/tokens.hpp"

namespace autobuild {

// Whether the two are the experiments' dates or times of day, in some spelling.
bool show_dates(const Token& fast, const Token& control);

// Whether the two differ as one field of the experiments' dates does. Small numbers can do that by chance.
bool show_field_of_date(const Token& fast, const Token& control);

// Whether the three are one duration, such as "00:01:02" or "1m2.5s", under a slower clock, the fast clock
// and its control. Threads read the clock in any order, so the last two need only agree roughly.
bool show_duration(const Token& slower, const Token& fast, const Token& control);

}  // namespace autobuild
