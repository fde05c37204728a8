#pragma once

#include "tuner/dry_run.hpp"

namespace autobuild {

void print_forecast(const Forecast& forecast);
Json forecast_document(const Forecast& forecast);

}  // namespace autobuild
