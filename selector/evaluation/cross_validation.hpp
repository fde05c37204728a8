#pragma once

#include "selector/evaluation/evaluation.hpp"
#include "selector/evaluation/method.hpp"

namespace autobuild {

struct Split {
  Examples training;
  Examples unseen;
};

// With fewer families than this, programs are held out one by one.
inline constexpr size_t fewest_families_to_hold_out = 3;

// Deals `scored` into at most `most` folds of whole families. Each is trained on the rest of `all`.
std::vector<Split> family_folds(const Examples& all, const Examples& scored, size_t most, uint64_t seed);

// Compares methods by cross-validation. A method with fewer than two programs to learn from is left out, and
// if that is the first method, the result is empty.
Evaluation compare_methods(const std::vector<Split>& splits, const std::vector<Method>& methods,
                           size_t threads = 1);

}  // namespace autobuild
