#pragma once

// autobuild.plan.json. docs/inputs/plans.md describes it.

#include "lock/lock.hpp"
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
  std::vector<Values>
      untuned;  // The variants that failed with the lock's flags, and so keep the project's own.
  // For each variant that was verified with the lock's flags, what tuned_build_key gave.
  Words verified_builds;

  Domain domain() const;
  bool allows(size_t variant, const Values& input) const;
  // Fits the tree to the measurements and the factors.
  void fit();
  // The variants that the constraints allow on this input, the quickest first.
  std::vector<size_t> ranked_variants(const Values& input) const;
  // The tree's pick, or the quickest allowed variant if the constraints rule that out. Throws UsageError if
  // they allow none.
  size_t choose(const Values& input) const;
};

// Identifies a variant as that winner builds it.
std::string tuned_build_key(const Values& variant, const Winner& winner);

// The processor type, and then each accelerator after a "+".
std::string machine_name(const Processor& processor);

// The nearest folder, at or above the current one, that has a plan. If there is none, the current one.
fs::path find_plan_folder();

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
