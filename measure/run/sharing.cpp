#include "measure/run/sharing.hpp"

#include <fmt/core.h>

#include "measure/baseline/own_build.hpp"

namespace autobuild {
namespace {

constexpr const char* sharing_slot = "shares";

std::optional<Sharing> balance_one(const PreparedProject& project, const Variant& variant, Subject subject,
                                   Seconds deadline, Observer& observer) {
  const auto give_up = [&](const std::string& reason) {
    observer.note(fmt::format("no balance for {}: {}", printable(describe(subject.values)), reason));
    return std::nullopt;
  };
  observer.activity("balancing " + variant.name);
  const BuildResult built = project.builder
                                ->build({own_build(project.settings, *project.workspace, sharing_slot,
                                                   subject.values, deadline - now())},
                                        deadline)
                                .front();
  if (!built.failure.empty()) return give_up("the build " + built.failure);
  project.runner->warm_up(subject, deadline - now());
  const RunRecord first = project.runner->run(subject, (deadline - now()) / 6);
  if (!first.exit.ok()) return give_up("the run " + first.exit.describe());
  const WorkloadVerifier verifier(project, subject, first, 1, observer);

  const auto count = static_cast<double>(variant.workers.size());
  std::vector<SharedRun> known;
  for (const Outcome& run : verifier.first_runs())
    known.push_back({Vector(variant.workers.size(), 1 / count), run.cost});
  std::string failure = "the budget ran out";
  std::optional<Balance> balance = find_balance(known, [&](const Vector& shares) -> std::optional<double> {
    if (now() > deadline) return std::nullopt;
    subject.values[variant.name] = shares_text(shares);
    const Outcome outcome = verifier.run(subject.slot, subject.values, std::nullopt);
    if (outcome.status == TrialStatus::ok) return outcome.cost;
    failure = fmt::format("{}: {}", name_of(outcome.status), outcome.reason);
    return std::nullopt;
  });
  if (!balance) return give_up(failure);
  // The count includes the runs with equal shares, and the experiment that told the output's timings from its
  // results.
  balance->runs += static_cast<int>(known.size()) + 1;
  subject.values.erase(variant.name);
  return Sharing{variant.name, shares_text(balance->shares), subject.values, *balance,
                 std::ranges::min(known, {}, &SharedRun::cost).cost};
}

}  // namespace

void add_variant_value(Settings& settings, const std::string& variant, const std::string& value) {
  for (Variant& each : settings.declared.variants) {
    if (each.name == variant && !each.workers.empty() && !is_among(value, each.values))
      each.values.push_back(value);
  }
}

std::vector<Sharing> balance_shares(const PreparedProject& project, const Values& input, Seconds deadline,
                                    Observer& observer) {
  std::vector<Sharing> found;
  for (const Variant& variant : project.settings.declared.variants) {
    if (variant.workers.empty()) continue;
    const std::vector<Values> all = combinations(project.settings);
    const auto first = std::ranges::find_if(all, [&](const Values& each) {
      return each.contains(variant.name) &&
             (variant.platform.empty() || each.at(platform_variant) == variant.platform);
    });
    if (first == all.end()) continue;
    Values values = *first;
    values.insert(input.begin(), input.end());
    const std::optional<Sharing> sharing =
        balance_one(project, variant, project.subject(sharing_slot, values), deadline, observer);
    project.workspace->discard(sharing_slot);
    if (!sharing) continue;
    observer.step("balance", fmt::format("{}={} for {}, {:.2f}× as fast as equal shares, from {} runs{}",
                                         variant.name, sharing->value, join(variant.workers, ", "),
                                         sharing->equal_cost / sharing->balance.cost, sharing->balance.runs,
                                         sharing->balance.confirmed ? "" : "; the fit did not hold"));
    found.push_back(*sharing);
  }
  return found;
}

}  // namespace autobuild
