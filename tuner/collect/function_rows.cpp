#include "tuner/collect/function_rows.hpp"

#include <fmt/core.h>

#include <random>

#include "features/symbols.hpp"
#include "measure/profiling/function_code.hpp"
#include "measure/profiling/function_samples.hpp"

namespace autobuild {
namespace {

constexpr int fewest_function_samples = 100;
constexpr double least_function_share = 0.03;
constexpr size_t most_hot_functions = 8;

std::set<std::string> hottest_of(const std::map<std::string, double>& shares) {
  std::multimap<double, std::string, std::greater<>> ranked;
  for (const auto& [name, share] : shares) ranked.emplace(share, name);
  std::set<std::string> hottest;
  for (const auto& [share, name] : ranked) {
    if (share >= least_function_share && hottest.size() < most_hot_functions) hottest.insert(name);
  }
  return hottest;
}

}  // namespace

// A hash of the name would give the name away to anyone who can guess it.
const std::string& FunctionRows::id_of(const std::string& name) {
  return ids_.try_emplace(name, fmt::format("{:08x}", std::random_device()())).first->second;
}

std::vector<FunctionRow> FunctionRows::of_build(const std::string& slot, const PcSamples& samples,
                                                double speedup) {
  const double total = total_of(samples);
  if (total < fewest_function_samples) return {};
  project_.workspace->activate(slot);
  const PcSamples own = own_samples(samples, project_.builder->confinement(), *project_.workspace);
  std::map<std::string, double> shares;
  for (const SampledFunction& function : sampled_functions(own))
    shares[source_name(function.symbol.name)] += total_of(function.hits) / total;
  std::set<std::string> names = hottest_of(shares);
  if (slot == baseline_slot) hot_in_baseline_ = names;
  if (hot_in_baseline_.empty()) return {};
  names.insert(hot_in_baseline_.begin(), hot_in_baseline_.end());
  std::set<fs::path> binaries;
  for (const auto& [binary, hits] : own) binaries.insert(binary);
  std::map<std::string, CodeFeatures> code = code_of_functions(names, binaries, *project_.workspace, slot);
  std::vector<FunctionRow> rows;
  rows.reserve(names.size());
  for (const std::string& name : names) rows.push_back({id_of(name), shares[name] / speedup, code[name]});
  // The order of the names must not show.
  std::ranges::sort(rows, {}, &FunctionRow::id);
  return rows;
}

}  // namespace autobuild
