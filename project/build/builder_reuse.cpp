// The part of the Builder that chooses an earlier build to start from. rebuild.hpp says how that works.

#include "project/build/builder.hpp"

namespace autobuild {

bool Builder::mixes_with_baseline(const Toolchain& toolchain) const {
  // A Fortran compiler can read only its own modules, and has a runtime library of its own.
  return rebuilds_in_part_ && !unmixable_.contains(toolchain.name()) &&
         std::ranges::none_of(baseline_, [&](const BuildStep& step) {
           return !step.probe && step.language == Language::fortran &&
                  !(toolchain.compiles(Language::fortran) &&
                    fs::equivalent(step.compiler, toolchain.compiler(Language::fortran)));
         });
}

void Builder::branch_off(const fs::path& folder, const fs::path& logs) {
  const auto follow = [&, before = workspace_.folder()](fs::path& path) {
    path = after_move(path, before, folder);
  };
  workspace_.branch_off(folder, logs, [](const std::string& slot) {
    return slot == source_slot || slot == baseline_slot || slot.starts_with(configured_slots);
  });
  confinement_.follow_workspace();
  for (BuildStep& step : baseline_) {
    for (fs::path* path : {&step.source, &step.output, &step.directory}) follow(*path);
    std::ranges::for_each(step.inputs, follow);
  }
  built_.at(baseline_slot).links = links_of(baseline_);
}

// The sources that a job must compile if it starts from the relative's slot. Returns nothing if it cannot
// start there.
std::optional<std::set<fs::path>> Builder::sources_to_compile(const Job& job,
                                                              const std::string& relative) const {
  const Built& built = built_.at(relative);
  if (!rebuilds_in_part_ || job.toolchain == nullptr || (built.hot_only && job.hot.empty()) ||
      (job.keeps_cold_objects && !built.hot_only && relative != baseline_slot))
    return std::nullopt;
  if (relative != baseline_slot) return affected_sources(built.recipe, job.recipe, workspace_.tree());
  if (job.hot.empty() || !mixes_with_baseline(*job.toolchain)) return std::nullopt;
  return job.hot.sources;
}

// A project may link many programs from the hot objects, and with LTO each link costs as much as the one that
// matters. So the programs in which the workload spends no time stay as the baseline linked them.
void Builder::keep_cold_links(Job& job) const {
  const std::set<fs::path> links = links_of(baseline_);
  // A binary that no link made is a copy, of which we do not know the original.
  if (job.hot.binaries.empty() || !std::ranges::includes(links, job.hot.binaries)) return;
  for (const fs::path& link : links) {
    if (job.hot.binaries.contains(link) || !is_within(link, workspace_.tree())) continue;
    job.stale->links.erase(link);
    job.recipe.kept_links.push_back(job.recipe.root / link.lexically_relative(workspace_.tree()));
  }
}

// Starts a build from the slot whose objects leave the least to compile. Returns false if none is suitable.
bool Builder::start_from_relative(Job& job) {
  std::erase_if(built_,
                [&](const auto& each) { return each.first == job.slot || !workspace_.holds(each.first); });
  std::string relative;
  for (const auto& [slot, built] : built_) {
    if (built.setup != job.setup) continue;
    if (job.toolchain == nullptr && built.recipe.compilers.empty() &&
        built.recipe.flags == job.recipe.flags) {
      job.is_copy = true;
      job.origin = built.origin;
      workspace_.fork(slot, job.slot);
      return true;
    }
    const auto sources = sources_to_compile(job, slot);
    if (!sources || (job.stale && job.stale->sources.size() <= sources->size())) continue;
    job.stale = {*sources, built.links};
    relative = slot;
  }
  if (!job.stale) return false;
  job.origin = built_.at(relative).origin;
  const bool hot_only = relative == baseline_slot || built_.at(relative).hot_only;
  if (hot_only) keep_cold_links(job);
  workspace_.fork(relative, job.slot);
  if (!make_stale(*job.stale, workspace_.tree(),
                  in_layer(workspace_.parked(job.origin), workspace_.project()),
                  confinement_.policy().method == ConfinementMethod::overlay)) {
    job.stale.reset();
    job.recipe.kept_links.clear();
    return false;
  }
  job.result.from_baseline = relative == baseline_slot;
  job.result.hot_only = hot_only;
  return true;
}

}  // namespace autobuild
