#pragma once

#include "selector/examples.hpp"

namespace autobuild {

// The network's rival, which needs no features: the indices of at most `count` candidates, each chosen to
// add most to the best so far, on average over `examples`.
std::vector<size_t> fixed_list(const Examples& examples, const std::vector<Configuration>& candidates,
                               size_t count);

}  // namespace autobuild
