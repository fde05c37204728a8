#include "predictor/small_runs.hpp"

#include <fmt/core.h>

#include <cmath>

#include "measure/baseline/own_build.hpp"
#include "measure/profiling/instrumented.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/parallel.hpp"

namespace autobuild {
namespace {

constexpr size_t most_sizes = 5;
constexpr size_t fewest_sizes = 3;
constexpr int most_repeats = 15;
// The budget must hold this many runs of the largest size: its repeats, its instrumented run, and as much
// again for all the smaller sizes.
constexpr double runs_in_the_budget = 50;

class SmallRunMaker {
 public:
  SmallRunMaker(const PreparedProject& project, const SizeQuestion& question, const Values& variant,
                const std::string& slot, LockedBuilds& locked, Seconds time, Observer& observer)
      : project_(project), observer_(observer), question_(question), subject_{slot, variant}, time_(time) {
    subject_.values = locked.values_for(project.settings, variant);
    subject_.values.insert(question.input.begin(), question.input.end());
    const BuildOrder order = own_build(project.settings, *project.workspace, subject_.slot, variant, time);
    const BuildResult built = locked.build(project.settings, variant, order, *project.builder,
                                           [&](const std::string& text) { observer.note(text); });
    if (built.timed_out) {
      throw UsageError(fmt::format("the budget is too short: `{}` {}; give a larger --budget",
                                   printable(built.command), built.failure));
    }
    if (!built.failure.empty())
      throw Failure(fmt::format("`{}` {}\n{}", printable(built.command), built.failure, tail_of(order.log)));
  }

  // Sets the time that the next step may take.
  SmallRunMaker& within(Seconds time) {
    time_ = time;
    started_ = now();
    return *this;
  }

  void run_growing_sizes(SizeSeries& series) {
    const Seconds enough = time_ / runs_in_the_budget;
    for (size_t index = 0; index < series.sized_inputs(); ++index) {
      const SizeSeries::SizedInput sized = series.sized(index);
      if (!steps_.empty() && sized.size <= steps_.back().sized.size) continue;
      if (!question_.size_input.empty() &&
          !is_allowed_on(project_.settings, sized.stand_in.inputs, subject_.values))
        continue;
      const Seconds before = steps_.empty() ? Seconds(1) : steps_.back().runs.front().time;
      observer_.activity(fmt::format("running {} = {}", series.unit(), number_text(sized.size)));
      project_.runner->warm_up({subject_.slot, subject_.values, "", sized.stand_in}, left());
      RunRecord first = run(sized, 1);
      // One slow run must not end the series early.
      if (4 * first.time > enough) first = std::ranges::min(first, run(sized, 1), {}, &RunRecord::time);
      steps_.push_back({sized, {first}});
      if (steps_.size() > most_sizes) steps_.erase(steps_.begin());
      const Seconds next = first.time * std::clamp(first.time / before, 2.0, 8.0);
      if (steps_.size() < fewest_sizes || next < enough || index + 1 == series.sized_inputs()) continue;
      if (first.time > 2 * steps_.front().runs.front().time) break;
      if (left() > 0.7 * time_) continue;
      throw UsageError(
          fmt::format("the budget is too short: up to {} = {}, the run takes about {} whatever its size; "
                      "give a larger --budget",
                      series.unit(), number_text(sized.size), format_time(first.time)));
    }
    if (steps_.empty())
      throw UsageError(R"(the "constraints" allow no smaller size for )" +
                       printable(describe(subject_.values)));
  }

  void repeat_once(double threads) {
    for (Step& step : steps_) step.runs.push_back(run(step.sized, 1));
    if (threads > 1) threaded_.push_back(run(steps_.back().sized, threads));
  }

  // Measures the reuse distances at each size. Returns the reason if that was not possible.
  std::string count() {
    Subject counting{"counting", subject_.values};
    if (std::string reason = build_instrumented(project_, counting, reuse_flags(), now() + left());
        !reason.empty())
      return reason;
    for (Step& step : steps_) {
      observer_.activity("measuring reuse distances at size " + number_text(step.sized.size));
      counting.stand_in = step.sized.stand_in;
      const RunRecord run =
          run_instrumented(project_, counting, std::max(left(), Seconds(0.1)), prefix_for(1));
      if (!run.exit.ok()) return "the instrumented run " + run.exit.describe();
      step.locality = read_locality(reports_folder(project_));
      if (step.locality.accesses == 0) return "the run left no counts";
    }
    return "";
  }

  SmallRuns result(double threads, const std::string& uncounted) {
    SmallRuns result{.uncounted = uncounted};
    for (Step& step : steps_) {
      const RunRecord& run = typical(step.runs);
      const ResourceUsage& usage = run.usage;
      result.runs.push_back(
          {{step.sized.size, uncounted.empty() ? step.locality : Locality(),
            static_cast<double>(usage.minor_faults + usage.major_faults),
            1024.0 * static_cast<double>(usage.peak_kib) * run.ranks, static_cast<double>(usage.bytes_read),
            static_cast<double>(usage.bytes_written), question_.size_input.empty()},
           run.time.count(),
           std::max(usage.cpu_time() / run.time, 1.0)});
    }
    if (!threaded_.empty()) result.threaded = {threads, typical(threaded_).time.count()};
    return result;
  }

 private:
  struct Step {
    SizeSeries::SizedInput sized;
    std::vector<RunRecord> runs;
    Locality locality;
  };

  Seconds left() const { return time_ - (now() - started_); }

  static const RunRecord& typical(std::vector<RunRecord>& runs) {
    std::ranges::sort(runs, {}, &RunRecord::time);
    return runs[(runs.size() - 1) / 2];
  }

  Words prefix_for(double threads) const {
    return question_.threads > 0 ? Words{"env", "OMP_NUM_THREADS=" + number_text(threads)} : Words();
  }

  RunRecord run(const SizeSeries::SizedInput& sized, double threads) {
    Subject subject = subject_;
    if (question_.threads > 0 && subject.values.contains(question_.threads_variant))
      subject.values[question_.threads_variant] = number_text(threads);
    subject.stand_in = sized.stand_in;
    RunRecord result = project_.runner->run(
        subject, project_.settings.timeout.value_or(std::max(left(), Seconds(1))), prefix_for(threads));
    if (result.exit.timed_out && !project_.settings.timeout) {
      throw UsageError(fmt::format(
          R"(the budget is too short: `{}` {}; give a larger --budget, or a smaller "min" for the size)",
          printable(result.command), result.exit.describe()));
    }
    if (!result.exit.ok())
      report_failed_baseline(*project_.runner, subject, result, project_.builder->baseline_binaries());
    return result;
  }

  const PreparedProject& project_;
  Observer& observer_;
  const SizeQuestion& question_;
  Subject subject_;
  Seconds time_;
  Seconds started_ = now();
  std::vector<Step> steps_;
  std::vector<RunRecord> threaded_;
};

}  // namespace

SizeSeries::SizeSeries(Runner& runner, const SizeQuestion& question, uint64_t seed, Observer& observer)
    : settings_(runner.settings()), question_(question), samples_(runner, seed, observer) {
  const Settings& settings = settings_;
  if (question.size_input.empty()) {
    for (size_t halvings = most_sizes; halvings-- > 0;)
      steps_.push_back(settings.sample.value_or(SampleSettings()).fraction / std::exp2(halvings));
    sized(0);
    return;
  }
  full_size_ = question.size;
  const Range& range = *std::ranges::find(settings.declared.inputs, question.size_input, &Input::name)->range;
  const double least = std::min(range.min > 0 ? range.min
                                : range.whole ? 1
                                              : question.size / 1e4,
                                question.size);
  // The largest run has a tenth of the size, unless that leaves too few sizes below it.
  double size =
      question.size_given ? std::clamp(4 * least, question.size / 10, question.size) : question.size;
  for (; size >= least; size /= 2) steps_.insert(steps_.begin(), range.whole ? std::round(size) : size);
}

SizeSeries::SizedInput SizeSeries::sized(size_t index) {
  if (!question_.size_input.empty())
    return {steps_[index], {.inputs = {{question_.size_input, number_text(steps_[index])}}}};
  std::optional<Sampler> sampler = settings_.sample.value_or(SampleSettings()).sampler;
  // Counts grow by a law only if each size is a smaller matrix of the same kind.
  if (const MatrixShape& shape = samples_.shape_for(question_.input); !sampler && shape.rows == shape.columns)
    sampler = shape.square_sampler();
  const SampledInput& sample = samples_.sample_of(question_.input, steps_[index], sampler);
  full_size_ = sample.scale.whole.nonzeros;
  return {sample.scale.sample.nonzeros, sample.stand_in};
}

std::vector<SmallRuns> make_small_runs(const PreparedProject& project, const SizeQuestion& question,
                                       SizeSeries& series, LockedBuilds& locked, Seconds time,
                                       Observer& observer) {
  const auto left = [deadline = now() + time] { return deadline - now(); };
  const double threads = std::min<double>(question.threads, usable_processors());
  const size_t variants = question.variants.size();
  std::vector<SmallRunMaker> makers;
  makers.reserve(variants);
  for (const Values& variant : question.variants)
    makers.emplace_back(project, question, variant, fmt::format("variant-{}", makers.size()), locked, left(),
                        observer);
  const Seconds share = left() / variants;
  for (SmallRunMaker& maker : makers) maker.within(share).run_growing_sizes(series);
  // The runs are repeated in rounds, so that a busy spell of the machine affects all sizes and variants
  // alike.
  for (int round = 1; round < most_repeats && (round == 1 || left() > 0.6 * time); ++round) {
    for (SmallRunMaker& maker : makers) maker.within(left()).repeat_once(threads);
  }
  std::vector<SmallRuns> results;
  results.reserve(variants);
  for (SmallRunMaker& maker : makers) {
    // The first variant's instrumented build is often the only one, so it may take twice its share.
    const Seconds own = (results.empty() && variants > 1 ? 2 : 1) * left() / (variants - results.size());
    results.push_back(maker.result(threads, maker.within(own).count()));
  }
  return results;
}

}  // namespace autobuild
