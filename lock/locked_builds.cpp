#include "lock/locked_builds.hpp"

#include "lock/lock_upgrade.hpp"
#include "support/error.hpp"

namespace autobuild {

LockedBuilds::LockedBuilds(const fs::path& root, const std::string& type)
    : root_(root), entries_(read_lock(root)) {
  std::erase_if(entries_, [&](const LockEntry& each) { return each.type != lock_key(type, each.variant); });
  std::ranges::stable_sort(entries_, std::greater(),
                           [](const LockEntry& each) { return each.variant.size(); });
}

const LockEntry* LockedBuilds::entry_for(const Settings& settings, const Values& variant) const {
  const auto entry = std::ranges::find_if(
      entries_, [&](const LockEntry& each) { return std::ranges::includes(variant, each.variant); });
  if (entry == entries_.end() || !entry->winner) return nullptr;
  const Values& won = entry->winner->values;
  if (!is_foreign(entry->settings, won)) return is_foreign(settings, variant) ? nullptr : &*entry;
  return variant.contains(platform_variant) && variant.at(platform_variant) == won.at(platform_variant)
             ? &*entry
             : nullptr;
}

Values LockedBuilds::values_for(const Settings& settings, const Values& variant) const {
  Values values = variant;
  const LockEntry* entry = entry_for(settings, variant);
  for (const char* name : {jvm_options, nvcc_options}) {
    if (entry != nullptr && entry->winner->values.contains(name))
      values[name] = entry->winner->values.at(name);
  }
  return values;
}

BuildOrder LockedBuilds::apply(const LockEntry& entry, BuildOrder order, const Builder& builder,
                               const Notify& tell) {
  const Winner& winner = *entry.winner;
  if (installed_.empty()) installed_ = discover_toolchains(builder.compiler_folders());
  order.toolchain = &toolchains_.emplace_back(find_toolchain(winner, installed_, tell));
  const Words own_flags = order.recipe.flags.compile[Language::c];
  order.recipe = recipe_of(entry, root_);
  order.conventions = winner.conventions;
  find_second_toolchain(order.recipe, winner, installed_, tell);
  // The winner's flags end with its own variant's, whose place this variant's take.
  const Words winners = resolve(entry.settings, winner.values).always_flags;
  const auto exchange = [&](auto& flags_by_subject) {
    for (auto& [subject, flags] : flags_by_subject) {
      if (flags.size() >= winners.size() && std::equal(winners.rbegin(), winners.rend(), flags.rbegin()))
        flags.resize(flags.size() - winners.size());
      append(flags, own_flags);
    }
  };
  exchange(order.recipe.flags.compile);
  exchange(order.recipe.flags.files);
  exchange(order.recipe.flags.second.files);
  return order;
}

std::optional<BuildOrder> LockedBuilds::order_for(const Settings& settings, const Values& variant,
                                                  BuildOrder own, const Builder& builder,
                                                  const Notify& tell) {
  const LockEntry* found = entry_for(settings, variant);
  if (found == nullptr) return std::nullopt;
  LockEntry& entry = entries_.at(found - entries_.data());
  own.values = values_for(settings, variant);
  if (is_foreign(settings, variant)) return own;
  make_safe(entry, root_, tell);
  if (!entry.winner) return std::nullopt;
  entry.winner->keeps_semantics = true;
  try {
    return apply(entry, own, builder, tell);
  } catch (const UsageError& error) {
    tell(std::string("this uses your own flags, as ") + error.what());
    entry.winner.reset();
    return std::nullopt;
  }
}

BuildResult LockedBuilds::build(const Settings& settings, const Values& variant, const BuildOrder& own,
                                Builder& builder, const Notify& tell) {
  const Seconds deadline = now() + own.timeout;
  if (const std::optional<BuildOrder> order = order_for(settings, variant, own, builder, tell)) {
    BuildResult result = builder.build({*order}, deadline).front();
    if (result.failure.empty() || result.timed_out) return result;
    tell("this uses your own flags, as the build with the lock's " + result.failure);
  }
  return builder.build({own}, deadline).front();
}

}  // namespace autobuild
