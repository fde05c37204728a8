#pragma once

#include "selector/evaluation/evaluation.hpp"

namespace autobuild {

void print_evaluation(const Evaluation& evaluation);

}  // namespace autobuild
