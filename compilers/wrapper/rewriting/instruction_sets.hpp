#pragma once

#include "support/text/text.hpp"

namespace autobuild {

// Which of these instruction sets, named as in /proc/cpuinfo, this processor lacks.
Words missing_instruction_sets(Words wanted);

}  // namespace autobuild
