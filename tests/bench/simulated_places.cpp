// How much sooner many places reach the result of one, and how often nodes of different speeds give a false
// gain. The real search runs on simulated machines.

#include <fmt/core.h>

#include <atomic>

#include "support/files/hash.hpp"
#include "support/numeric/linear_algebra.hpp"
#include "support/parallel.hpp"
#include "tests/tuner/simulated_workers.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

namespace {

constexpr Seconds budget(900);
constexpr Seconds time_of_one(300);

// A program on which each option has an effect that is drawn from the option table's prior, for each
// compiler.
SimulatedExecutor::Truth random_program(uint64_t seed) {
  return [seed](const Configuration& configuration) {
    const auto draw = [&](const std::string& name, double mean, double spread) {
      std::mt19937_64 random(seed +
                             std::stoull(hash_of(configuration.toolchain + name).substr(0, 12), nullptr, 16));
      return std::normal_distribution(mean, spread)(random);
    };
    double gain = draw("", 0, 0.05);
    for (const OptionRow* row : rows_of(configuration))
      gain += draw(row->option + row->value, row->prior.mean, row->prior.spread / 2);
    // Gains overlap, so they add up to less than their sum.
    return std::exp(gain > 0 ? 0.5 * std::tanh(gain / 0.5) : gain);
  };
}

// The true log gain of the coordinator's leader, at each second.
Vector leader_over_time(size_t places, uint64_t seed, Seconds until) {
  const SimulatedExecutor::Truth truth = random_program(seed);
  SimulatedCluster cluster(truth, places, budget, seed);
  SimulatedWorker& first = cluster.coordinator();
  const Seconds start = first.time_spent();
  Vector gains;
  double gain = 0;
  while (first.time_spent() - start < until && cluster.step()) {
    gains.resize(static_cast<size_t>((first.time_spent() - start).count()) + 1, gain);
    const TrialId leader = first.loop.leader();
    gain = leader == baseline_id ? 0 : std::log(truth(first.trial_set.trial(leader).configuration));
  }
  gains.resize(static_cast<size_t>(until.count()), gain);
  return gains;
}

Vector mean_over_programs(size_t places, Seconds until) {
  std::vector<Vector> programs(8);
  for_each_index(programs.size(),
                 [&](size_t seed) { programs[seed] = leader_over_time(places, seed, until); });
  Vector mean(programs.front().size());
  for (const Vector& gains : programs) add_scaled(mean, 1.0 / static_cast<double>(programs.size()), gains);
  return mean;
}

void describe_scaling() {
  const Vector alone = mean_over_programs(1, time_of_one);
  const auto seconds_to_result = [&](const Vector& gains) {
    return std::ranges::find_if(gains, [&](double gain) { return gain >= alone.back(); }) - gains.begin();
  };
  fmt::print("one place: the leader is {:.3f}x after {} s\n", std::exp(alone.back()),
             seconds_to_result(alone));
  for (const auto& [places, until] : {std::pair(2, 150), {16, 36}, {64, 22}}) {
    const Vector gains = mean_over_programs(places, Seconds(until));
    const auto seconds = seconds_to_result(gains);
    fmt::print("{} places: {} that after {} s, which is 1/{:.1f} of the time; {:.3f}x after {} s\n", places,
               seconds < until ? "reach" : "have not reached", seconds,
               static_cast<double>(seconds_to_result(alone)) / static_cast<double>(seconds),
               std::exp(gains.back()), until);
    std::fflush(stdout);
  }
}

void describe_false_gains() {
  constexpr uint64_t repeats = 300;
  std::atomic<int> gains = 0;
  for_each_index(repeats, [&](size_t seed) {
    SimulatedCluster cluster([](const Configuration&) { return 1.0; }, 4, Seconds(60), seed, 1.1);
    gains += cluster.tune().confirmation.confirmed ? 1 : 0;
  });
  fmt::print("four nodes, two of them 10% slower: {} false gains in {} tunings\n", gains.load(), repeats);
}

}  // namespace

// With an argument, it counts only the false gains.
int main(int argc, char** /*argv*/) {
  if (argc == 1) describe_scaling();
  describe_false_gains();
}
