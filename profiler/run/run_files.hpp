#pragma once

// A run's request and its record as JSON, so that another process can carry the run out. The format is
// private to one release, and is never stored.

#include "profiler/run/workload.hpp"
#include "support/files/json.hpp"

namespace autobuild {

void to_json(Json& json, const RunRequest& request);
void from_json(const Json& json, RunRequest& request);
void to_json(Json& json, const RunRecord& record);
void from_json(const Json& json, RunRecord& record);

}  // namespace autobuild
