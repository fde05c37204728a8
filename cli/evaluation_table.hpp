#pragma once

#include "selector/evaluation.hpp"

namespace autobuild {

void print_evaluation(const Evaluation& evaluation);

}  // namespace autobuild
