#pragma once

#include "tuner/tune.hpp"

namespace autobuild {

void print_summary(const TuneResult& result);
Json tune_document(const TuneResult& result);

}  // namespace autobuild
