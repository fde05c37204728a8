#include "tuner/trials/trial_runner.hpp"

#include <fmt/core.h>

#include "measure/profiling/function_samples.hpp"
#include "measure/profiling/hot_sources.hpp"

namespace autobuild {
namespace {

std::string slot_of(TrialId id) { return id == baseline_id ? baseline_slot : trial_name(id); }

SampledRun with_samples() { return {{.mode = Sampling::Mode::samples}}; }

std::vector<Turn> turns_of(const std::vector<Entrant>& entrants, const SampledRun& how) {
  std::vector<Turn> turns;
  turns.reserve(entrants.size());
  for (const auto& [id, lost_at, length] : entrants) turns.push_back({slot_of(id), lost_at, how, length});
  return turns;
}

}  // namespace

std::string trial_name(TrialId id) { return fmt::format("trial-{:02}", id); }

std::string stand_in_name(TrialId id) { return trial_name(id) + "-hot"; }

TrialRunner::TrialRunner(const PreparedProject& project, const Budget& budget, BuildStandIn build_stand_in)
    : project_(project), budget_(budget), build_stand_in_(std::move(build_stand_in)) {
  if (project.part) part_runner_.emplace(project);
}

void TrialRunner::time_files(const HotFiles& files) {
  const Settings& settings = project_.settings;
  // A file's share of the time says nothing of a metric, or of another workload or variant.
  if (files.empty() || settings.metric || settings.runs().size() > 1 || !settings.declared.variants.empty())
    return;
  for (const BuildStep& step : project_.builder->baseline_steps()) {
    if (step.source.empty() || files.contains(step.source.lexically_relative(project_.workspace->tree())))
      timed_steps_.push_back(step);
  }
  sample_estimates();
}

void TrialRunner::begin(TrialId id, Values values, bool must_be_timed) {
  values_[id] = std::move(values);
  if (must_be_timed) must_be_timed_.insert(id);
  project_.workspace->discard(stand_in_name(id));
  without_points_.erase(id);
  file_samples_.erase(id);
  whole_samples_.erase(id);
}

Outcome TrialRunner::run(TrialId id, std::optional<double> lost_at, const SampledRun& how) const {
  const VerifiedRunner& runner = project_.verified.value();
  if (id == baseline_id) return runner.run_baseline(how);
  const Values& values = values_.at(id);
  Outcome outcome = runner.run(trial_name(id), values, lost_at, how);
  if (outcome.status != TrialStatus::ok && !outcome.lost && !values.empty())
    outcome.reason += " (with " + printable(describe(values)) + ")";
  return outcome;
}

std::optional<Outcome> TrialRunner::run_part(TrialId id, std::optional<double> lost_at) {
  const PartRunner& runner = part_runner_.value();
  if (!has_stand_in(id)) {
    std::optional<Outcome> outcome = runner.run_part(slot_of(id), lost_at);
    if (outcome || id == baseline_id || !build_stand_in_(id)) return outcome;
  }
  return runner.run_part(stand_in_name(id), lost_at);
}

bool TrialRunner::may_run_whole(TrialId id) const {
  return id == baseline_id || must_be_timed_.contains(id) ||
         project_.baseline.costs.run <= budget_.share(Share::whole_trial);
}

Outcome TrialRunner::run_in_place_of_part(TrialId id, std::optional<double> lost_at) {
  without_points_.insert(id);
  return may_run_whole(id) ? run(id, lost_at, with_samples()) : passes_no_point();
}

void TrialRunner::note_estimate(TrialId id, const Outcome& outcome) {
  if (outcome.status != TrialStatus::ok || id == baseline_id || !times_files()) return;
  project_.workspace->activate(part_slot(id));
  add_file_samples(id, outcome.samples);
}

Outcome TrialRunner::estimate(TrialId id, std::optional<double> lost_at) {
  std::optional<Outcome> outcome;
  if (!part_runner_) {
    outcome = run(id, lost_at, samples_estimates_ ? with_samples() : SampledRun());
  } else if (!without_points_.contains(id)) {
    outcome = run_part(id, lost_at);
  }
  if (!outcome) outcome = run_in_place_of_part(id, lost_at);
  note_estimate(id, *outcome);
  return *outcome;
}

Outcome TrialRunner::run_followed(TrialId id) {
  Outcome outcome = project_.baseline.costs.is_long ? part_runner_.value().run_whole(slot_of(id))
                                                    : run(id, std::nullopt, with_samples());
  note_followed(id, outcome);
  return outcome;
}

void TrialRunner::note_followed(TrialId id, const Outcome& outcome) {
  add_samples(whole_samples_[id], outcome.samples);
  if (id == baseline_id || !outcome.whole) return;
  // A new stand-in is tried once, since a run that passes no point would fail the confirmation.
  const bool uses_stand_in =
      outcome.whole->intervals.empty() &&
      (has_stand_in(id) || (build_stand_in_(id) && part_runner_->run_part(stand_in_name(id))));
  if (!uses_stand_in) project_.workspace->discard(stand_in_name(id));
  if (!uses_stand_in && outcome.whole->intervals.empty()) without_points_.insert(id);
}

std::string TrialRunner::part_slot(TrialId id) const {
  return has_stand_in(id) ? stand_in_name(id) : slot_of(id);
}

// Gives the outcomes of those that pass progress points. The round is repeated if a trial has just got a
// stand-in.
std::optional<std::map<TrialId, Outcome>> TrialRunner::interleave_parts(
    const std::vector<Entrant>& entrants) {
  TrialIds ids;
  std::vector<Turn> turns;
  for (const auto& [id, lost_at, length] : entrants) {
    if (without_points_.contains(id)) continue;
    ids.push_back(id);
    turns.push_back({part_slot(id), lost_at, {}, length});
  }
  std::map<TrialId, Outcome> timed;
  if (ids.empty()) return timed;
  const auto outcomes = part_runner_.value().run_parts(turns);
  if (!outcomes) return std::nullopt;
  bool has_new_stand_in = false;
  for (size_t index = 0; index < ids.size(); ++index) {
    const TrialId id = ids[index];
    if (const std::optional<Outcome>& outcome = outcomes->at(index)) {
      timed.emplace(id, *outcome);
    } else if (id != baseline_id && !has_stand_in(id) && build_stand_in_(id)) {
      has_new_stand_in = true;
    } else {
      without_points_.insert(id);
    }
  }
  if (!has_new_stand_in) return timed;
  // A failure stands, even if the run would pass the next time.
  std::erase_if(timed, [](const auto& each) { return each.second.status == TrialStatus::ok; });
  std::vector<Entrant> again = entrants;
  std::erase_if(again, [&](const Entrant& each) { return timed.contains(each.id); });
  std::optional<std::map<TrialId, Outcome>> repeated = interleave_parts(again);
  if (repeated) repeated->merge(timed);
  return repeated;
}

std::optional<std::vector<Outcome>> TrialRunner::interleave_estimates(const std::vector<Entrant>& entrants) {
  std::optional<std::map<TrialId, Outcome>> timed = interleave_parts(entrants);
  if (!timed) return std::nullopt;
  std::vector<Entrant> wholes = entrants;
  std::erase_if(wholes,
                [&](const Entrant& each) { return timed->contains(each.id) || !may_run_whole(each.id); });
  if (!wholes.empty()) {
    // One trial runs both ways, which puts the whole runs on the scale of the parts.
    const auto both_ways = std::ranges::find_if(entrants, [&](const Entrant& each) {
      return timed->contains(each.id) && timed->at(each.id).status == TrialStatus::ok;
    });
    if (both_ways != entrants.end()) wholes.push_back({both_ways->id, std::nullopt, both_ways->length});
    auto outcomes = project_.verified.value().run_interleaved(turns_of(wholes, with_samples()));
    if (!outcomes) return std::nullopt;
    const bool is_scaled = both_ways != entrants.end() && outcomes->back().status == TrialStatus::ok;
    const double scale = is_scaled ? timed->at(both_ways->id).cost / outcomes->back().cost : 1;
    for (size_t index = 0; index < wholes.size() - (is_scaled ? 1 : 0); ++index)
      ((*timed)[wholes[index].id] = outcomes->at(index)).cost *= scale;
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(entrants.size());
  for (const Entrant& each : entrants)
    outcomes.push_back(timed->contains(each.id) ? timed->at(each.id) : passes_no_point());
  return outcomes;
}

std::optional<std::vector<Outcome>> TrialRunner::run_interleaved(const std::vector<Entrant>& entrants,
                                                                 RunKind kind) {
  const VerifiedRunner& runner = project_.verified.value();
  if (!runner.interleaves() || entrants.empty()) return std::nullopt;
  const bool is_sampled = kind == RunKind::followed || (kind == RunKind::estimate && samples_estimates_);
  const std::vector<Turn> turns = turns_of(entrants, is_sampled ? with_samples() : SampledRun());
  std::optional<std::vector<Outcome>> outcomes =
      !part_runner_ || kind == RunKind::whole ? runner.run_interleaved(turns)
      : kind == RunKind::estimate             ? interleave_estimates(entrants)
                                              : part_runner_->run_wholes(turns);
  for (size_t index = 0; outcomes && index < entrants.size(); ++index) {
    if (kind == RunKind::estimate) note_estimate(entrants[index].id, outcomes->at(index));
    if (kind == RunKind::followed) note_followed(entrants[index].id, outcomes->at(index));
  }
  return outcomes;
}

// The trial's slot must be the active one, so its objects are where the baseline's steps say.
void TrialRunner::add_file_samples(TrialId id, const PcSamples& samples) {
  FileSamples& sum = file_samples_[id];
  sum.total += total_of(samples);
  const PcSamples own = own_samples(samples, project_.builder->confinement(), *project_.workspace);
  for (const auto& [source, count] : samples_by_source(own, timed_steps_))
    sum.by_file[source.lexically_relative(project_.workspace->tree())] += count;
}

FileSamples TrialRunner::file_samples(TrialId id) const {
  return file_samples_.contains(id) ? file_samples_.at(id) : FileSamples();
}

int TrialRunner::runs_to_time_functions() const {
  constexpr int wanted_samples = 100;
  constexpr int most_runs = 5;
  const std::optional<PcSamples>& samples = project_.baseline.samples;
  if (!samples || project_.settings.metric || project_.settings.runs().size() > 1) return 0;
  const int in_one_run = total_of(*samples);
  return most_runs * in_one_run < wanted_samples ? 0 : (wanted_samples + in_one_run - 1) / in_one_run;
}

}  // namespace autobuild
