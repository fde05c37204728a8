#include "planner/learn/sampled_executor.hpp"

#include <fmt/core.h>

#include "planner/learn/sample_ranking.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace autobuild {
namespace {

constexpr double lanes_of_a_gpu = 50000;
// The reference's three runs, and the rival's.
constexpr double runs_to_confirm = 6;

// Merges the probes of the same input into one.
std::vector<Probe> joined(const std::vector<Probe>& probes) {
  std::map<Values, std::map<size_t, std::vector<Timing>>> repeats;
  for (const auto& [input, timings] : probes) {
    for (const auto& [variant, timing] : timings) repeats[input][variant].push_back(timing);
  }
  std::vector<Probe> result;
  for (auto& [input, variants] : repeats) {
    Probe& probe = result.emplace_back(Probe{input, {}});
    for (const auto& [variant, timings] : variants) probe.timings[variant] = typical_timing(timings);
  }
  return result;
}

}  // namespace

SampledExecutor::SampledExecutor(VariantTimer& full, const PreparedProject& project,
                                 const std::vector<Values>& variants, uint64_t seed, Observer& observer)
    : full_(full),
      settings_(project.settings),
      processor_(project.baseline.processor),
      variants_(variants),
      wanted_(*settings_.sample),
      samples_(*project.runner, seed, observer),
      kept_(full.time_left() / 2) {
  if (!wanted_.run.empty())
    throw UsageError(
        fmt::format(R"({}: for a plan, "sample" must be a share of a matrix, not a command)", settings_file));
  std::set<std::string> known;
  for (const Variant& variant : settings_.declared.variants)
    known.insert(variant.values.begin(), variant.values.end());
  for (const Platform& platform : settings_.declared.platforms) known.insert(platform.name);
  for (const auto& [value, sampler] : wanted_.samplers) {
    if (!known.contains(value))
      throw UsageError(fmt::format(R"({}: "sample.samplers" has "{}", which is no variant's value)",
                                   settings_file, printable(value)));
  }
}

std::optional<Sampler> SampledExecutor::sampler_for(size_t variant) const {
  for (const auto& [name, value] : variants_[variant]) {
    if (wanted_.samplers.contains(value)) return wanted_.samplers.at(value);
  }
  return wanted_.sampler;
}

double SampledExecutor::workers_of(size_t variant) const {
  const Platform* platform = platform_of(settings_, variants_[variant]);
  const PlatformKind kind = platform != nullptr ? platform->kind : PlatformKind::native;
  if (kind == PlatformKind::cuda ||
      (kind == PlatformKind::opencl && !this_processor_in_brief().accelerators.empty()))
    return lanes_of_a_gpu;
  const std::string threads = variable("OMP_NUM_THREADS", resolve(settings_, variants_[variant]).env);
  return std::max(parse_number(threads).value_or(kind == PlatformKind::native ? 1 : usable_processors()),
                  1.0);
}

Probe SampledExecutor::measure(const Values& input, const std::vector<size_t>& variants) {
  const double nonzeros =
      samples_.sample_of(input, wanted_.fraction, sampler_for(variants.front())).scale.whole.nonzeros;
  return rank_on_samples(std::bind_front(&SampledExecutor::measure_on, this, input), variants,
                         wanted_.fraction, nonzeros, processor_);
}

Probe SampledExecutor::measure_on(const Values& input, double fraction, const std::vector<size_t>& variants) {
  std::map<const SampledInput*, std::vector<size_t>> groups;
  for (const size_t variant : variants)
    groups[&samples_.sample_of(input, fraction, sampler_for(variant))].push_back(variant);
  const bool rate = settings_.metric && settings_.metric->higher_is_better;
  Probe probe{input, {}};
  for (auto& [sample, group] : groups) {
    std::erase_if(group, [&](size_t variant) { return !is_running(variant); });
    if (group.empty()) continue;
    for (const auto& [variant, timing] : full_.measure_on(input, sample->stand_in, group).timings) {
      const double factor = sample->scale.factor(workers_of(variant));
      // A rate does not grow with the work, and only the parallelism differs.
      if (is_among(variant, group))
        probe.timings[variant] = {timing.cost * factor / (rate ? sample->scale.factor(1) : 1),
                                  timing.seconds * factor, timing.stopped};
    }
  }
  return probe;
}

std::vector<Values> confirm_on_full_inputs(std::vector<Probe>& probes, VariantExecutor& full) {
  probes = joined(probes);
  const auto least_time = [](const Probe& probe) {
    return probe.timings.at(probe.best_first().front()).seconds;
  };
  std::ranges::sort(probes, {}, least_time);
  std::vector<Values> unconfirmed;
  for (Probe& probe : probes) {
    std::vector<size_t> finalists = probe.best_first();
    std::erase_if(finalists, [&](size_t variant) { return !full.is_running(variant); });
    finalists.resize(std::min<size_t>(finalists.size(), 2));
    const bool affordable =
        !finalists.empty() && Seconds(runs_to_confirm * least_time(probe)) < full.time_left();
    const Probe real = affordable ? full.measure(probe.input, finalists) : Probe();
    if (std::ranges::all_of(real.timings, [](const auto& each) { return each.second.stopped; })) {
      unconfirmed.push_back(probe.input);
      continue;
    }
    const Timing best = real.timings.at(real.best_first().front());
    const double least = probe.least_cost();
    for (auto& [variant, timing] : probe.timings) {
      const double behind = std::max(timing.cost / least, 1.05);
      timing = {best.cost * behind, best.seconds * behind, timing.stopped};
    }
    for (const auto& [variant, timing] : real.timings) probe.timings[variant] = timing;
  }
  return unconfirmed;
}

}  // namespace autobuild
