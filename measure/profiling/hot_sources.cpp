#include "measure/profiling/hot_sources.hpp"

#include "features/symbols.hpp"
#include "measure/profiling/function_samples.hpp"
#include "project/build/conventions.hpp"

namespace autobuild {
namespace {

constexpr double least_traced_share = 0.9;
constexpr double hot_share = 0.98;
// Starting the compiler and reading the headers costs about as much as generating this much code.
constexpr double bytes_for_a_start = 2000;

// The objects of a build, and which of them define the functions of interest.
class ObjectIndex {
 public:
  ObjectIndex(const std::vector<BuildStep>& steps, const PcSamples& samples,
              const std::set<std::string>& names) {
    for (const BuildStep& step : steps) {
      if (!samples.contains(step.output)) continue;
      for (const fs::path& input : step.inputs) link_order_.emplace(input, link_order_.size());
    }
    for (const BuildStep& unit : units_of(steps)) {
      double& cost = costs_[unit.source] += bytes_for_a_start;
      if (!is_among("-c", unit.flags)) compiled_in_link_.emplace(unit.output, unit.source);
      if (!is_among("-c", unit.flags) || !fs::is_regular_file(unit.output)) continue;
      for (const FunctionSymbol& function : functions_in(unit.output)) {
        cost += static_cast<double>(function.size);
        code_size_ += static_cast<double>(function.size);
        if (names.contains(function.name))
          definitions_[{function.name, function.file}].push_back({unit.source, unit.output});
      }
    }
  }

  // The sources that this function of a linked binary may have come from.
  std::set<fs::path> sources_of(const FunctionSymbol& function, const fs::path& binary) const {
    auto found = definitions_.find({function.name, function.file});
    // The linker turns a hidden function into a static one.
    if (found == definitions_.end()) found = definitions_.find({function.name, ""});
    if (found == definitions_.end()) {
      // A source that the link command compiles leaves no object to look into.
      if (compiled_in_link_.count(binary) == 1) return {compiled_in_link_.find(binary)->second};
      return {};
    }
    // Many objects may hold a copy of a template or an inline function, and the linker keeps the first.
    const Definition& first = *std::ranges::min_element(
        found->second, {}, [&](const Definition& each) { return place_in_link(each.object); });
    if (found->first.second.empty() && link_order_.contains(first.object)) return {first.source};
    std::set<fs::path> sources;
    for (const Definition& each : found->second) sources.insert(each.source);
    return sources;
  }

  double build_share(const std::map<fs::path, double>& sources) const {
    double all = 0;
    double theirs = 0;
    for (const auto& [source, cost] : costs_) {
      all += cost;
      if (sources.contains(source)) theirs += cost;
    }
    return theirs / all;
  }

  double code_size() const { return code_size_; }

 private:
  struct Definition {
    fs::path source;
    fs::path object;
  };
  size_t place_in_link(const fs::path& object) const {
    return link_order_.contains(object) ? link_order_.at(object) : link_order_.size();
  }

  std::map<fs::path, size_t> link_order_;  // The inputs of the links that made the sampled binaries.
  std::multimap<fs::path, fs::path> compiled_in_link_;  // From a binary to those sources.
  std::map<fs::path, double> costs_;
  double code_size_ = 0;
  std::map<std::pair<std::string, std::string>, std::vector<Definition>> definitions_;
};

double linked_code_size(const std::vector<BuildStep>& steps) {
  double size = 0;
  for (const fs::path& binary : links_of(steps)) {
    if (!fs::is_regular_file(binary)) continue;
    for (const FunctionSymbol& function : functions_in(binary)) size += static_cast<double>(function.size);
  }
  return size;
}

std::set<std::string> names_of(const std::vector<SampledFunction>& functions) {
  std::set<std::string> names;
  for (const SampledFunction& function : functions) names.insert(function.symbol.name);
  return names;
}

std::map<fs::path, double> trace_to_sources(const std::vector<SampledFunction>& functions,
                                            const ObjectIndex& objects) {
  std::map<fs::path, double> samples;
  for (const auto& [symbol, binary, hits] : functions) {
    const std::set<fs::path> sources = objects.sources_of(symbol, binary);
    for (const fs::path& source : sources)
      samples[source] += total_of(hits) / static_cast<double>(sources.size());
  }
  return samples;
}

}  // namespace

std::map<fs::path, double> samples_by_source(const PcSamples& samples, const std::vector<BuildStep>& steps) {
  const std::vector<SampledFunction> functions = sampled_functions(samples);
  return trace_to_sources(functions, ObjectIndex(steps, samples, names_of(functions)));
}

HotSources find_hot_sources(const PcSamples& samples, const std::vector<BuildStep>& steps) {
  const double all = total_of(samples);
  if (all < fewest_traced_samples) return {};
  const std::vector<SampledFunction> functions = sampled_functions(samples);
  const ObjectIndex objects(steps, samples, names_of(functions));
  std::map<fs::path, double> shares = trace_to_sources(functions, objects);
  double traced = 0;
  for (auto& [source, share] : shares) traced += share /= all;
  if (traced < least_traced_share) return {};

  std::multimap<double, fs::path, std::greater<>> hottest;
  for (const auto& [source, share] : shares) hottest.emplace(share, source);
  HotSources hot;
  double covered = 0;
  for (const auto& [share, source] : hottest) {
    if (covered >= hot_share * traced) break;
    hot.shares[source] = share;
    covered += share;
  }
  for (const SampledFunction& function : functions) {
    for (const auto& [source, count] : trace_to_sources({function}, objects))
      hot.functions[source][source_name(function.symbol.name)] += count / all;
  }
  for (const auto& [binary, hits] : samples) hot.binaries.insert(binary);
  hot.build_share = objects.build_share(hot.shares);
  hot.times_linked = std::max(1.0, linked_code_size(steps) / objects.code_size());
  return hot;
}

HotSources HotSources::after_move(const fs::path& from, const fs::path& to) const {
  const auto moved = [&](const fs::path& path) { return autobuild::after_move(path, from, to); };
  HotSources copy{.build_share = build_share, .times_linked = times_linked};
  for (const auto& [source, share] : shares) copy.shares[moved(source)] = share;
  for (const auto& [source, own] : functions) copy.functions[moved(source)] = own;
  for (const fs::path& binary : binaries) copy.binaries.insert(moved(binary));
  return copy;
}

HotParts HotSources::parts() const {
  HotParts parts{.binaries = binaries};
  for (const auto& [source, share] : shares) parts.sources.insert(source);
  return parts;
}

HotParts parts_worth_building(const PreparedProject& project, const HotSources& hot) {
  constexpr double largest_build_share = 0.6;
  constexpr Seconds least_saving(3);
  const Settings& settings = project.settings;
  const double build_share = hot.build_share;
  const Seconds saving = (1 - build_share) * project.baseline.costs.build;
  // Only one workload was sampled. A flag of the user's, such as -DBLOCK=32, may have to reach every file.
  if (settings.runs().size() > 1 || !settings.always_flags.empty() || build_share > largest_build_share ||
      saving < std::max(least_saving, project.baseline.costs.trial_run()))
    return {};
  return hot.parts();
}

}  // namespace autobuild
