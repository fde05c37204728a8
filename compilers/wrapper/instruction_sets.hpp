#pragma once

#include "support/text.hpp"

namespace autobuild {

// Those of these instruction sets, named as in /proc/cpuinfo, that this processor does not have.
Words missing_instruction_sets(Words wanted);

}  // namespace autobuild
