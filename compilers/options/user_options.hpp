#pragma once

#include "compilers/options/option_table.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// The row for one entry of "flags.try". Entries that set the same thing, such as -DBLOCK=16 and -DBLOCK=32,
// or -fwrapv and -fno-wrapv, become values of one option. They replace the project's own setting of that
// thing.
OptionRow user_row(const std::string& flags);

}  // namespace autobuild
