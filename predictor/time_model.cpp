#include "predictor/time_model.hpp"

#include <cmath>

#include "features/costs.hpp"
#include "predictor/growth.hpp"

namespace autobuild {
namespace {

constexpr double timing_noise = 0.04;
constexpr double miss_noise = 0.3;
constexpr double start_up_noise = 0.0004;
// Errors that the model cannot see, as standard deviations of the log time.
constexpr double doubt_in_a_decade = 0.15;
constexpr double doubt_elsewhere = 0.2;
constexpr double doubt_on_disk = 0.4;
constexpr double ninety_percent = 1.645;

struct Guess {
  // Factors on the machine's price for each kind of miss. Other work may hide part of a miss, or limit how
  // much misses overlap.
  double gathered = 1;
  double chased = 1;
  double streamed = 1;
  double drift = 0;  // An instruction's time grows with this power of the size.
  Line line;         // The fixed time, and the time of the largest run's instructions.
  double log_weight = 0;

  double misses(const MissCosts& costs) const {
    return gathered * costs.gathered + chased * costs.chased + streamed * costs.streamed;
  }
};

TimeParts kernel_parts(const Demand& demand, const Machine& machine, double busy) {
  return {.page_faults = 1e-9 * demand.page_faults * machine.page_fault_ns / busy,
          .disk = price_files(demand.bytes_read, demand.bytes_written, machine),
          .synchronisation = price_synchronisation(demand.locality.atomics, demand.locality.barriers,
                                                   std::ceil(busy - 0.2), machine)};
}

class TimeModel {
 public:
  TimeModel(const std::vector<SmallRun>& runs, const Machine& here) : last_(runs.back()), here_(here) {
    // The machine's prices can be too high for a program, for example if it uses huge pages.
    kernel_share_ = std::min(1.0, 0.8 * last_.seconds / kernel_parts(last_.demand, here, last_.busy).total());
    Vector rests;
    Vector scales;
    std::vector<MissCosts> misses;
    for (const SmallRun& run : runs) {
      rests.push_back(run.seconds - kernel_share_ * kernel_parts(run.demand, here, last_.busy).total());
      misses.push_back(price_misses(run.demand.locality.reuses, here));
      // Other programs share the last-level cache, so the price of a miss is uncertain.
      const double doubt = miss_noise * std::min(Guess().misses(misses.back()) / last_.busy, run.seconds);
      scales.push_back((timing_noise * run.seconds + start_up_noise + doubt) *
                       std::pow(last_.demand.size / run.demand.size, 0.25));
    }
    for (Guess guess : all_guesses()) {
      Vector works;
      Vector own = rests;
      for (size_t i = 0; i < runs.size(); ++i) {
        works.push_back(work(runs[i].demand, guess));
        own[i] -= guess.misses(misses[i]) / last_.busy;
      }
      guess.line = fit_rising_line(works, own, scales);
      for (size_t i = 0; i < runs.size(); ++i)
        guess.log_weight +=
            heavy_tailed((guess.line.constant + guess.line.slope * works[i] - own[i]) / scales[i]);
      if (counted()) {
        const double usual = 1e-9 * last_.demand.locality.instructions * here.operation_ns / last_.busy;
        // The prior is that an instruction takes about twice the machine's shortest time.
        guess.log_weight += heavy_tailed(std::log(guess.line.slope / (2 * usual) + 0.05) / 0.9);
      }
      guesses_.push_back(guess);
    }
  }

  const std::vector<Guess>& guesses() const { return guesses_; }

  TimeParts parts(const Guess& guess, const Demand& demand, const MissCosts& misses,
                  const Machine& machine) const {
    const TimeParts kernel = kernel_parts(demand, machine, last_.busy);
    return {(guess.line.constant + guess.line.slope * work(demand, guess)) * machine.operation_ns /
                here_.operation_ns,
            guess.misses(misses) / last_.busy, kernel_share_ * kernel.page_faults,
            kernel_share_ * kernel.disk, kernel_share_ * kernel.synchronisation};
  }

 private:
  bool counted() const { return last_.demand.locality.accesses > 0; }

  // The log density of Student's t with four degrees of freedom, without its constant term.
  static double heavy_tailed(double deviations) { return -2.5 * std::log1p(deviations * deviations / 4); }

  double work(const Demand& demand, const Guess& guess) const {
    // A slight drift is mostly the branch predictor or a cache filling up, which soon ends.
    constexpr double slight_drift = 0.3;
    const double size = demand.size / last_.demand.size;
    const bool fades = size > 1 && counted() && std::abs(guess.drift) < slight_drift;
    return (counted() ? demand.locality.instructions / last_.demand.locality.instructions : size) *
           std::pow(size, fades ? guess.drift / 3 : guess.drift);
  }

  // If a library does the work, its instructions are not counted, and the drift has to explain all the
  // growth.
  std::vector<Guess> all_guesses() const {
    std::vector<Guess> all;
    for (int step = -40; step <= 120; ++step) {
      const double drift = step / 50.0;
      const double prior = -std::log1p(std::pow(drift / (counted() ? 0.025 : 0.3), 2));
      for (const double gathered : {0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0, 8.0}) {
        for (const double chased : {0.35, 0.5, 0.7, 1.0, 1.4}) {
          const double usual = heavy_tailed(std::log(gathered) / 0.4) + heavy_tailed(std::log(chased) / 0.3);
          for (const double streamed : {0.25, 0.5, 0.75, 1.0, 1.4})
            all.push_back({gathered, chased, streamed, drift, {}, prior + usual});
        }
      }
    }
    return all;
  }

  const SmallRun& last_;
  const Machine& here_;
  double kernel_share_;
  std::vector<Guess> guesses_;
};

// Applies Amdahl's law, fitted to the one run with several threads. Memory bandwidth is a limit that more
// threads do not raise.
void spread_over_threads(TimeParts& parts, const Demand& demand, const SmallRun& last,
                         const ThreadedRun& threaded, const Machine& here, const Scenario& scenario) {
  const Machine& machine = scenario.machine;
  const double threads = std::min(scenario.threads, machine.threads);
  const double waits = price_synchronisation(0, last.demand.locality.barriers, threaded.threads, here);
  const double parallel =
      std::min((1 - (threaded.seconds - waits) / last.seconds) / (1 - 1 / threaded.threads), 1.0);
  const double factor = 1 - parallel + parallel / threads;
  for (double* part :
       {&parts.compute, &parts.cache_misses, &parts.page_faults, &parts.disk, &parts.synchronisation})
    *part *= factor;
  const double last_cache =
      static_cast<double>(std::max(machine.processor.l3_bytes, machine.processor.l2_bytes));
  parts.cache_misses += std::max(
      64e-9 * demand.locality.misses(last_cache).count() / machine.all_threads_gbs - parts.total(), 0.0);
  parts.synchronisation += price_synchronisation(0, demand.locality.barriers, threads, machine);
}

// The extra time when the data no longer fits in memory. Files that are read in sequence, and memory that is
// swept, are then evicted each time before they are needed again.
TimeParts overflow(TimeForecast& forecast, const Machine& machine) {
  const Demand& demand = forecast.demand;
  const DiskCosts& disk = machine.disk;
  TimeParts more;
  const double files =
      demand.bytes_written > demand.bytes_read / 100 ? demand.bytes_written : demand.bytes_read;
  forecast.outgrows_memory = demand.peak_bytes > machine.memory_bytes;
  forecast.reads_cold =
      files > machine.memory_bytes / 100 && files + demand.peak_bytes > machine.memory_bytes;
  if (forecast.reads_cold) {
    more.disk = 1e-9 * (demand.bytes_read * std::max(1 / disk.cold_gbs - 1 / disk.cached_gbs, 0.0) +
                        demand.bytes_written * std::max(1 / disk.write_gbs - 1 / disk.cached_write_gbs, 0.0));
  }
  if (!forecast.outgrows_memory) return more;
  const Reuses far = demand.locality.misses(machine.memory_bytes);
  const Reuses& first = demand.locality.first_touches;
  const double swept =
      demand.locality.accesses > 0 ? 64 * (far.streaming - first.streaming) : demand.peak_bytes;
  more.page_faults = 1e-9 * (demand.peak_bytes / disk.write_gbs +
                             swept * (1 / disk.cold_gbs + machine.page_fault_ns / 4096) +
                             (far.scattered + far.chained - first.scattered - first.chained) * disk.seek_ns);
  return more;
}

double straight_line_at(const std::vector<SmallRun>& runs, double size) {
  Vector sizes;
  Vector times;
  for (const SmallRun& run : runs) sizes.push_back(run.demand.size), times.push_back(run.seconds);
  const Line line = fit_rising_line(sizes, times, Vector(runs.size(), 1));
  return line.constant + line.slope * size;
}

// The power of the size with which the instructions grew in each of the last steps, and the error of the law
// that is fitted to them, as such a power. Work that depends on the input's structure follows no law.
std::pair<Vector, double> powers_and_their_error(const std::vector<SmallRun>& runs) {
  constexpr size_t steps = 3;
  Vector sizes;
  Vector counts;
  for (size_t index = runs.size() - std::min(runs.size(), steps + 1); index < runs.size(); ++index) {
    sizes.push_back(runs[index].demand.size);
    counts.push_back(runs[index].demand.locality.instructions);
  }
  if (sizes.size() <= steps || std::ranges::min(counts) == 0) return {};
  const Growth law = fit_growth(sizes, counts, runs.back().demand.tolerance(), 4);
  Vector powers;
  double error = 0;
  for (size_t at = 1; at < sizes.size(); ++at) {
    const double step = std::log(sizes[at] / sizes[at - 1]);
    powers.push_back(std::log(counts[at] / counts[at - 1]) / step);
    error = std::max(error, std::abs(powers.back() - std::log(std::max(law.at(sizes[at]), 1.0) /
                                                              std::max(law.at(sizes[at - 1]), 1.0)) /
                                                         step));
  }
  // A power that still rises steeply may be a change of method as well as a start-up cost that fades.
  return {powers, std::max(error, (powers[2] - 1 > 0.1 ? powers[2] - powers[1] : 0) / 2)};
}

// The mean of the answers in the middle fifth of the weight. They have nearly the same total, but divide it
// in many ways, so the median answer alone would give an arbitrary division. The answers are sorted by total.
TimeParts central_parts(const std::vector<std::pair<TimeParts, double>>& answers, double weights) {
  TimeParts central;
  double below = 0;
  for (const auto& [parts, weight] : answers) {
    const double inside = std::min(below + weight, 0.6 * weights) - std::max(below, 0.4 * weights);
    below += weight;
    for (const auto part : {&TimeParts::compute, &TimeParts::cache_misses, &TimeParts::page_faults,
                            &TimeParts::disk, &TimeParts::synchronisation})
      central.*part += parts.*part * std::max(inside, 0.0) / (0.2 * weights);
  }
  return central;
}

}  // namespace

TimeForecast forecast_time(const std::vector<SmallRun>& runs, const std::optional<ThreadedRun>& threaded,
                           const Machine& here, const Scenario& scenario) {
  std::vector<Demand> known(runs.size());
  std::ranges::transform(runs, known.begin(), &SmallRun::demand);
  TimeForecast forecast{.straight_line = straight_line_at(runs, scenario.size),
                        .demand = extrapolate(known, scenario.size)};
  const TimeParts more = overflow(forecast, scenario.machine);
  const MissCosts misses = price_misses(forecast.demand.locality.reuses, scenario.machine);

  const TimeModel model(runs, here);
  const double likeliest = std::ranges::max(model.guesses(), {}, &Guess::log_weight).log_weight;
  std::vector<std::pair<TimeParts, double>> answers;
  double weights = 0;
  for (const Guess& guess : model.guesses()) {
    TimeParts parts = model.parts(guess, forecast.demand, misses, scenario.machine);
    if (threaded) spread_over_threads(parts, forecast.demand, runs.back(), *threaded, here, scenario);
    parts.disk += more.disk;
    parts.page_faults += more.page_faults;
    weights += answers.emplace_back(parts, std::exp(guess.log_weight - likeliest)).second;
  }
  std::ranges::sort(answers, {}, [](const auto& each) { return each.first.total(); });
  const auto quantile = [&](double share) {
    double left = share * weights;
    return std::find_if(answers.begin(), answers.end() - 1,
                        [&](const auto& each) { return (left -= each.second) <= 0; })
        ->first;
  };
  forecast.parts = central_parts(answers, weights);

  const double total = forecast.parts.total();
  const double decades =
      std::log10(scenario.size / runs.back().demand.size) +
      (threaded
           ? std::max(std::log2(std::min(scenario.threads, scenario.machine.threads) / threaded->threads),
                      0.0)
           : 0);
  const double elsewhere = scenario.machine.processor.type() != here.processor.type() ? doubt_elsewhere : 0;
  const auto [powers, error_of_power] = powers_and_their_error(runs);
  const double unevenness = error_of_power * std::log(scenario.size / runs.back().demand.size);
  if (unevenness > doubt_in_a_decade * decades) forecast.uneven_powers = powers;
  const double doubt =
      ninety_percent *
      std::hypot(std::hypot(timing_noise + doubt_in_a_decade * decades, unevenness), elsewhere,
                 (doubt_on_disk * more.total() + miss_noise * forecast.parts.cache_misses) / total);
  forecast.low = total / std::exp(std::hypot(std::log(total / quantile(0.05).total()), doubt));
  forecast.high = total * std::exp(std::hypot(std::log(quantile(0.95).total() / total), doubt));
  return forecast;
}

}  // namespace autobuild
