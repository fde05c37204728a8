// How much sooner many places reach the result of one, and how often nodes of different speeds give a false
// gain. The real search runs on simulated machines.

#include <fmt/core.h>

#include "support/files/hash.hpp"
#include "tests/tuner/simulated_workers.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

namespace {

constexpr Seconds budget(900);
constexpr Seconds time_of_one(400);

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
  constexpr uint64_t programs = 12;
  Vector sum(static_cast<size_t>(until.count()));
  for (uint64_t seed = 0; seed < programs; ++seed) {
    const Vector gains = leader_over_time(places, seed, until);
    for (size_t second = 0; second < sum.size(); ++second) sum[second] += gains[second] / programs;
  }
  return sum;
}

void describe_scaling() {
  const double result = mean_over_programs(1, time_of_one).back();
  fmt::print("one place: the leader is {:.3f}x after {:.0f} s\n", std::exp(result), time_of_one.count());
  for (const auto& [places, until] : {std::pair(2, 400), {16, 100}, {64, 50}}) {
    const Vector gains = mean_over_programs(places, Seconds(until));
    const auto seconds =
        std::ranges::find_if(gains, [&](double gain) { return gain >= result; }) - gains.begin();
    fmt::print("{} places: {} that after {} s, which is 1/{:.1f} of the time; {:.3f}x after {} s\n", places,
               seconds < until ? "reach" : "have not reached", seconds,
               time_of_one.count() / static_cast<double>(seconds), std::exp(gains.back()), until);
  }
}

void describe_false_gains() {
  constexpr uint64_t repeats = 300;
  int gains = 0;
  for (uint64_t seed = 0; seed < repeats; ++seed) {
    SimulatedCluster cluster([](const Configuration&) { return 1.0; }, 4, Seconds(60), seed, 1.1);
    gains += cluster.tune().confirmation.confirmed ? 1 : 0;
  }
  fmt::print("four nodes, two of them 10% slower: {} false gains in {} tunings\n", gains, repeats);
}

}  // namespace

// With an argument, it simulates only the scaling.
int main(int argc, char** /*argv*/) {
  describe_scaling();
  if (argc == 1) describe_false_gains();
}
