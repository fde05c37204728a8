#pragma once

#include "selector/training/examples.hpp"

namespace autobuild {

// The baseline method that the network has to beat, which uses no features. It returns the indices of at most
// `count` candidates. Each is the one that adds most to the best so far, on average over `examples`.
std::vector<size_t> fixed_list(const Examples& examples, const std::vector<Configuration>& candidates,
                               size_t count);

}  // namespace autobuild
