#pragma once

#include <string>

#include "support/text/text.hpp"

namespace autobuild {

// The known word that is the fewest edits from `word`, letter case aside. `known` is not empty.
std::string nearest_word(const std::string& word, const Words& known);

}  // namespace autobuild
