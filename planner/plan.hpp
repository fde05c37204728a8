#pragma once

// autobuild.plan.json. docs/inputs/plans.md describes it.

#include "planner/learn/tree.hpp"
#include "profiler/hardware/processor.hpp"
#include "project/settings/settings.hpp"

namespace autobuild {

inline constexpr const char* plan_file = "autobuild.plan.json";

// The plan for one processor type with its accelerators.
struct Plan {
  Processor processor;
  Settings settings;
  bool verified = true;
  std::vector<Values> variants;  // those that built, and agreed on the output
  Tree tree;
  Vector factors;  // how much longer each variant takes now than when it was measured
  std::vector<Probe> probes;

  Domain domain() const;
};

// The processor type, and then each accelerator after a "+".
std::string machine_name(const Processor& processor);

// Empty if the project has none. Throws UsageError for a file that cannot be read.
std::vector<Plan> read_plans(const fs::path& root);

// The plan of `machine`, which may be a unique prefix of its name. If `machine` is empty, this machine's
// plan, or else the nearest one. Throws UsageError if there is none.
Plan find_plan(const fs::path& root, const std::string& machine, const Processor& here);

// Replaces its machine's plan, and leaves the others.
void write_plan(const fs::path& root, const Plan& plan);

void to_json(Json& json, const Plan& plan);
Json probes_document(const std::vector<Probe>& probes);

// These throw UsageError, which begins with `origin`.
Plan parse_plan(const Json& json, const std::string& origin);
std::vector<Probe> parse_probes(const Json& json, size_t variants, const std::string& origin);

}  // namespace autobuild
