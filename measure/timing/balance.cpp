#include "measure/timing/balance.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace autobuild {
namespace {

constexpr double heavy_share = 0.85;
// How much extra work a worker gets in a run that probes it near the balance.
constexpr double overload = 0.2;
constexpr double run_noise = 0.04;
constexpr int confirming_runs = 2;

// One worker's times, in units of the quickest run.
struct Worker {
  double fixed = 0;
  double log_rate = 0;  // The logarithm of the time that it would need for all the work.
};
using Workers = std::vector<Worker>;

double time_of(const Workers& workers, const Vector& shares) {
  double longest = 1e-9;
  for (size_t index = 0; index < shares.size(); ++index) {
    const auto& [fixed, log_rate] = workers[index];
    longest = std::max(longest, std::abs(fixed) + std::exp(log_rate) * shares[index]);
  }
  return longest;
}

// How badly the model fits the runs. A run is far more often too slow than too fast, so slow runs are
// penalised less. A prior keeps the fixed times small and similar unless the runs show otherwise.
double misfit(const Workers& workers, const std::vector<SharedRun>& runs, double unit) {
  double total = 0;
  for (const auto& [shares, cost] : runs) {
    const double error = std::log(cost / unit / time_of(workers, shares)) / run_noise;
    total += error < 0 ? error * error : 2 * std::log1p(error * error / 2);
  }
  for (const Worker& worker : workers)
    total += std::pow(worker.fixed / 0.5, 2) +
             std::pow((std::abs(worker.fixed) - std::abs(workers[0].fixed)) / 0.2, 2);
  return total;
}

// The misfit is not smooth and has several local minima, so this is a random descent from several starting
// points.
Workers fit_workers(const std::vector<SharedRun>& runs, double unit) {
  const size_t count = runs.front().shares.size();
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  std::pair<double, Workers> best{HUGE_VAL, {}};
  for (int start = 0; start < 8; ++start) {
    Workers workers(count);
    for (Worker& worker : workers) worker.log_rate = std::log(count) + 0.7 * normal(random);
    double least = misfit(workers, runs, unit);
    for (size_t step = 0; step < 1000 * count; ++step) {
      Workers moved = workers;
      const double size = std::pow(0.3, step % 5);
      Worker& worker = moved[random() % count];
      worker = {worker.fixed + size * normal(random) / 2, worker.log_rate + size * normal(random) / 2};
      if (const double now = misfit(moved, runs, unit); now < least) least = now, workers = moved;
    }
    if (least < best.first) best = {least, workers};
  }
  return best.second;
}

// Finds by bisection the time in which the workers together do all the work, and returns their shares.
Vector balanced(const Workers& workers) {
  Vector shares(workers.size());
  double low = 0;
  double high = time_of(workers, Vector(workers.size(), 1));
  for (int step = 0; step < 50; ++step) {
    const double time = (low + high) / 2;
    std::ranges::transform(workers, shares.begin(), [&](const Worker& worker) {
      return std::max(time - std::abs(worker.fixed), 0.0) / std::exp(worker.log_rate);
    });
    (std::reduce(shares.begin(), shares.end()) < 1 ? low : high) = time;
  }
  return shares;
}

// Gives one worker this share, and scales the others' shares in proportion.
Vector with_share(Vector shares, size_t worker, double share) {
  const double others = 1 - shares[worker];
  for (double& each : shares)
    each = (1 - share) * (others > 1e-9 ? each / others : 1 / static_cast<double>(shares.size() - 1));
  shares[worker] = share;
  return shares;
}

}  // namespace

std::optional<Balance> find_balance(std::vector<SharedRun> known,
                                    const std::function<std::optional<double>(const Vector& shares)>& run) {
  const Vector equal = known.front().shares;
  const size_t count = equal.size();
  Balance balance;
  const auto measure = [&](const Vector& shares) {
    const std::optional<double> cost = run(shares);
    if (cost) known.push_back({shares, *cost});
    ++balance.runs;
    return cost.has_value();
  };
  const auto quickest = [&] { return std::ranges::min(known, {}, &SharedRun::cost); };
  const auto solve = [&] { return balanced(fit_workers(known, quickest().cost)); };

  for (size_t worker = 0; worker < count; ++worker) {
    if (!measure(with_share(equal, worker, heavy_share))) return std::nullopt;
  }
  // An error in the slowest worker's share costs the most, so that worker is probed once more.
  for (size_t turn = 0; turn <= count; ++turn) {
    const Vector shares = solve();
    const size_t worker = turn < count ? turn : std::ranges::min_element(shares) - shares.begin();
    const double share =
        std::min(std::max(shares[worker] * (1 + overload), 0.02), (1 + 2 * shares[worker]) / 3);
    if (!measure(with_share(shares, worker, share))) return std::nullopt;
  }
  const SharedRun before = quickest();
  balance.shares = solve();
  balance.cost = HUGE_VAL;
  for (int fresh = 0; fresh < confirming_runs; ++fresh) {
    if (!measure(balance.shares)) return std::nullopt;
    balance.cost = std::min(balance.cost, known.back().cost);
  }
  balance.confirmed = balance.cost < before.cost * (1 + 4 * run_noise);
  if (!balance.confirmed) balance.shares = before.shares, balance.cost = before.cost;
  return balance;
}

}  // namespace autobuild
