#include "planner/learn/variant_builds.hpp"

#include <fmt/core.h>

#include "measure/baseline/own_build.hpp"
#include "planner/plan.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {

VariantBuilds::VariantBuilds(const PreparedProject& project, const std::vector<Values>& variants,
                             const Budget& budget, Observer& observer)
    : observer_(observer), locked_(project.workspace->project(), project.baseline.processor.type()) {
  const Settings& settings = project.settings;
  std::map<std::string, std::string> slots;  // Variants with one key share a build.
  std::vector<BuildOrder> orders;
  const auto next_order = [&](const Values& values) {
    return own_build(settings, *project.workspace, fmt::format("build-{:02}", orders.size() + 1), values,
                     budget.total());
  };
  for (const Values& values : variants) {
    const std::string own_key = own_build_key(settings, values);
    if (!slots.contains(own_key)) slots[own_key] = orders.emplace_back(next_order(values)).slot;
    own_.push_back({slots.at(own_key), values});
    const LockEntry* entry = locked_.entry_for(settings, values);
    if (entry == nullptr) continue;
    const std::string build_key = tuned_build_key(values, entry->winner.value());
    const std::string key = entry->type + own_key;
    if (!slots.contains(key)) {
      const auto order = locked_.order_for(settings, values, next_order(values), *project.builder,
                                           [&](const std::string& text) { observer.note(text); });
      if (!order) continue;
      slots[key] = orders.emplace_back(*order).slot;
    }
    tuned_[own_.size() - 1] = {{slots.at(key), locked_.values_for(settings, values)},
                               describe(entry->winner.value().configuration),
                               build_key};
  }
  observer.activity("making " + counted(orders.size(), "build"));
  const std::vector<BuildResult> results = project.builder->build(orders, now() + budget.left());
  const auto failure_of = [&](const Subject& subject) -> std::string {
    const auto order = std::ranges::find(orders, subject.slot, &BuildOrder::slot);
    const BuildResult& result = results[order - orders.begin()];
    if (result.timed_out) budget.refuse_unfinished("builds", {.build = budget.spent()});
    if (result.failure.empty()) return "";
    return fmt::format("build-failed: `{}` {}; see {}", printable(result.command, 60), result.failure,
                       fs::proximate(order->log).string());
  };
  for (size_t variant = 0; variant < variants.size(); ++variant) {
    if (const std::string failure = failure_of(own_[variant]); !failure.empty()) {
      if (variant == 0)
        throw Failure(fmt::format("{}: {}\n{}", printable(describe(variants[0])), failure,
                                  tail_of(orders.front().log)));
      failures_[variant] = failure;
    } else if (const std::string locks = failure_of(of(variant)); !locks.empty()) {
      give_up_tuned(variant, locks);
    }
  }
  observer.step("build", fmt::format("{} for {}", counted(orders.size(), "build"),
                                     counted(variants.size(), "variant")));
}

Words VariantBuilds::tuned_keys() const {
  Words keys;
  for (const auto& [variant, tuned] : tuned_) keys.push_back(tuned.key);
  return keys;
}

bool VariantBuilds::give_up_tuned(size_t variant, const std::string& reason) {
  if (tuned_.erase(variant) == 0) return false;
  untuned_.push_back(own_[variant].values);
  observer_.note(fmt::format("{} keeps your own flags, as it fails with the lock's: {}",
                             printable(describe(untuned_.back())), reason));
  return true;
}

}  // namespace autobuild
