#pragma once

// Which programs, and which processor types, are alike.

#include "selector/model/encoding.hpp"

namespace autobuild {

// A program's place: its rank in each input, and the middle rank in those that it lacks.
Vector ranks_of(const std::vector<InputScale>& scales, const Features& features);

// The names of the at most `count` places that are nearest in the features that the program has.
std::vector<std::string> nearest_programs(const std::vector<InputScale>& scales, const Features& features,
                                          const std::map<std::string, Vector>& places, size_t count);

// The known processor that is most like this one. That is its own type if it is known. Otherwise the vendor
// counts first, then the instruction sets, and then the generation. `known` must not be empty.
Processor nearest_processor(const Processor& processor, const std::vector<Processor>& known);

}  // namespace autobuild
