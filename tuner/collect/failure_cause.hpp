#pragma once

#include "tuner/trials/trial.hpp"

namespace autobuild {

// Why a trial failed, in one of a few fixed phrases. Its `reason` may quote the project's paths, code or
// output, which must not reach a dataset.
std::string_view cause_of(const Trial& failed);

}  // namespace autobuild
