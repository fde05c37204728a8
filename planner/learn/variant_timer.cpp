#include "planner/learn/variant_timer.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr double is_near = 1.6;
constexpr double short_run = 0.02;

Probe probe_of(const Values& input, const std::map<size_t, std::vector<Timing>>& runs) {
  Probe probe{input, {}};
  for (const auto& [variant, own] : runs) probe.timings[variant] = typical_timing(own);
  return probe;
}

}  // namespace

VariantTimer::VariantTimer(const PreparedProject& project, const std::vector<Values>& variants,
                           const Budget& budget, uint64_t seed, Observer& observer)
    : project_(project),
      variants_(variants),
      observer_(observer),
      budget_(budget),
      random_(seed),
      builds_(project, variants, budget, observer) {
  for (const auto& [variant, failure] : builds_.failures()) reject(variant, failure);
}

void VariantTimer::measure_thoroughly(int runs) {
  budget_ = Budget(Seconds(1e6));
  rounds_ = runs;
  waits_for_a_second_opinion_ = false;
}

void VariantTimer::reject(size_t variant, const std::string& reason) {
  rejected_[variant] = reason;
  observer_.step("rejected", printable(describe(variants_[variant])) + ": " + reason);
}

Subject VariantTimer::subject_of(size_t variant, const Values& input, const StandIn& stand_in) const {
  Subject subject{builds_.of(variant).slot, builds_.of(variant).values, "", stand_in};
  subject.values.insert(input.begin(), input.end());
  return subject;
}

// The variant that is taken to be right on this input.
size_t VariantTimer::first_on(const Values& input) const {
  size_t variant = 0;
  while (variant + 1 < variants_.size() && !(is_running(variant) && allows(variant, input))) ++variant;
  return variant;
}

// The lock's flags were verified for one variant on one input, and a variant may have a fault that only they
// bring out.
bool VariantTimer::agrees_with_own_build(const WorkloadVerifier& verifier, size_t variant,
                                         const Values& input) {
  if (!builds_.is_tuned(variant)) return true;
  Subject own = builds_.own(variant);
  own.values.insert(input.begin(), input.end());
  const Outcome outcome = verifier.run_within(own.slot, own.values, 20 * verifier.run_cost() + Seconds(5));
  if (outcome.status != TrialStatus::ok)
    builds_.give_up_tuned(variant, fmt::format("on {}, {}", printable(describe(input)), outcome.reason));
  return outcome.status == TrialStatus::ok;
}

// Runs the variant that the others will be verified against. Returns nothing if it failed or ran out of time.
std::optional<WorkloadVerifier> VariantTimer::run_reference(size_t variant, const Values& input,
                                                            const StandIn& stand_in, Runs& runs) {
  const Subject subject = subject_of(variant, input, stand_in);
  const Seconds limit = project_.settings.timeout.value_or(std::max(time_left() / 4, Seconds(0.2)));
  project_.runner->warm_up(subject, time_left());
  const RunRecord first = project_.runner->run(subject, limit);
  if (first.exit.timed_out) {
    if (!project_.settings.metric) runs[variant] = {{limit.count(), limit.count(), true}};
    return std::nullopt;
  }
  try {
    std::optional<WorkloadVerifier> verifier(std::in_place, project_, subject, first, 1, observer_);
    if (!agrees_with_own_build(*verifier, variant, input))
      return run_reference(variant, input, stand_in, runs);
    coverage_ = verifier->coverage();
    for (const Outcome& run : verifier->first_runs()) runs[variant].push_back({run.cost, run.waited.count()});
    return verifier;
  } catch (const Failure& failure) {
    if (builds_.give_up_tuned(variant, printable(failure.what(), 200)))
      return run_reference(variant, input, stand_in, runs);
    if (variant == first_on(input)) throw;
    const std::string message = failure.what();
    reject(variant, fmt::format("on {}, {}", printable(describe(input)),
                                first.exit.ok() ? printable(message) : "its run " + first.exit.describe()));
    return std::nullopt;
  }
}

// Runs a variant against the reference. Returns false if they disagree and the reference may be the wrong
// one.
bool VariantTimer::run_rival(const WorkloadVerifier& verifier, size_t variant, const Values& input,
                             size_t reference, Runs& runs, std::optional<Seconds> patience) {
  const Subject subject = subject_of(variant, input);
  const Probe so_far = probe_of(input, runs);
  const Timing best =
      std::ranges::min_element(so_far.timings, {}, [](const auto& each) { return each.second.cost; })->second;
  const bool stoppable =
      !project_.settings.metric && resolve(project_.settings, subject.values).launcher.empty();
  const Outcome outcome =
      patience
          ? verifier.run_within(subject.slot, subject.values, *patience)
          : verifier.run(subject.slot, subject.values,
                         stoppable ? std::optional(Seconds(losing_factor(input) * best.cost)) : std::nullopt);
  if (outcome.status == TrialStatus::ok) {
    runs[variant].push_back({outcome.cost, outcome.waited.count()});
  } else if (outcome.status == TrialStatus::timeout) {
    // A run that the budget stopped early has not shown that it is quicker.
    const double seconds = std::max(outcome.waited.count(), 1.05 * best.seconds);
    runs[variant].push_back({best.cost * seconds / best.seconds, seconds, true});
  } else if (builds_.give_up_tuned(variant,
                                   fmt::format("on {}, {}", printable(describe(input)), outcome.reason))) {
    if (variant != reference) runs.erase(variant);
    return run_rival(verifier, variant, input, reference, runs, patience);
  } else if (outcome.status == TrialStatus::wrong_output && reference != first_on(input)) {
    return false;
  } else if (variant == first_on(input)) {
    throw Failure(fmt::format("the first variant, {}, failed on {}: {}; see {}",
                              printable(describe(variants_[variant])), printable(describe(input)),
                              outcome.reason, fs::proximate(project_.workspace->log(subject.slot)).string()));
  } else {
    const bool rounding = outcome.tolerance_needed.value_or(1) < 1e-3;
    reject(variant,
           fmt::format("{} on {}: {}{}", name_of(outcome.status), printable(describe(input)), outcome.reason,
                       rounding                 ? fmt::format("; --tolerance {:g} would allow it",
                                                              round_tolerance(*outcome.tolerance_needed))
                       : outcome.output_differs ? R"(; a line that is no result can go in "verify.ignore")"
                                                : ""));
    runs.erase(variant);
  }
  return true;
}

// Measures again with the first variant as the reference. The `suspects` have disagreed with each other, so
// each is rejected unless it now agrees with the first.
Probe VariantTimer::measure_against_the_first(const Values& input, const StandIn& stand_in,
                                              const std::vector<size_t>& variants,
                                              const std::set<size_t>& suspects) {
  const size_t first = first_on(input);
  std::vector<size_t> order{first};
  std::ranges::copy_if(variants, std::back_inserter(order),
                       [&](size_t each) { return each != first && is_running(each); });
  Probe probe = measure_on(input, stand_in, order);
  for (const size_t each : suspects) {
    if (each == first || !is_running(each) ||
        (probe.timings.contains(each) && !probe.timings.at(each).stopped))
      continue;
    reject(each, fmt::format("wrong-output on {}: it differs from another variant, and the first is too slow "
                             "there to tell which is right",
                             printable(describe(input))));
  }
  return probe;
}

Probe VariantTimer::measure_on(const Values& input, const StandIn& stand_in,
                               const std::vector<size_t>& variants) {
  observer_.activity("measuring " + printable(describe(input)));
  Runs runs;
  const size_t reference = variants.front();
  std::optional<WorkloadVerifier> verifier = run_reference(reference, input, stand_in, runs);
  if (!verifier)
    return is_running(reference) || !allows(first_on(input), input)
               ? probe_of(input, runs)
               : measure_against_the_first(input, stand_in, variants, {});
  std::vector<size_t> field(variants.begin() + 1, variants.end());
  const auto is_alone = [&] {
    return reference != first_on(input) && std::ranges::all_of(runs, [&](const auto& each) {
             return each.first == reference || each.second.back().stopped;
           });
  };
  const int rounds = rounds_ + (typical_timing(runs[reference]).seconds < short_run ? 2 : 0);
  for (int round = 0; round < rounds; ++round) {
    for (const size_t variant : field) {
      if (time_left() > Seconds(0) && is_running(variant) &&
          !run_rival(*verifier, variant, input, reference, runs))
        return measure_against_the_first(input, stand_in, variants, {reference, variant});
    }
    // A variant may be far ahead because it is wrong, so one other variant is allowed to finish.
    if (round == 0 && waits_for_a_second_opinion_ && is_alone()) {
      const auto next = std::ranges::find_if(field, [&](size_t each) { return is_running(each); });
      const size_t second = next != field.end() ? *next : first_on(input);
      if (!run_rival(*verifier, second, input, reference, runs, std::max(time_left() / 8, Seconds(0.01))))
        return measure_against_the_first(input, stand_in, variants, {reference, second});
      if (is_alone()) unchecked_.push_back(input);
    }
    const Probe probe = probe_of(input, runs);
    field.clear();
    for (const auto& [variant, timing] : probe.timings) {
      if (!timing.stopped && timing.cost < is_near * probe.least_cost()) field.push_back(variant);
    }
    if (field.size() < 2) break;
    // The reference had two runs to begin with.
    if (round == 1) std::erase(field, reference);
    std::ranges::shuffle(field, random_);
  }
  return probe_of(input, runs);
}

}  // namespace autobuild
