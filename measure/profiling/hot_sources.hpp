#pragma once

// Traces PC samples to the source files whose objects hold the sampled code. Code from headers, templates and
// inlined functions counts for the file that it was compiled into, since that file's flags decide its speed.

#include "measure/prepare.hpp"
#include "profiler/pc_sampler/pc_samples.hpp"

namespace autobuild {

inline constexpr int fewest_traced_samples = 100;

struct HotSources {
  // The fewest sources that hold nearly all of the time in the project's own code, each with its share of
  // that time. It is empty if the samples are too few, or cannot be traced.
  std::map<fs::path, double> shares;
  // For each source, the share of that time in each of its functions, by their source names.
  std::map<fs::path, std::map<std::string, double>> functions;
  std::set<fs::path> binaries;  // The project's executables and libraries in which samples fell.
  // The share of the project's compilation that they account for, judged by the size of their code.
  double build_share = 1;
  // The size of all linked code over that of all compiled code. It is above one if several programs share a
  // static library, which LTO then optimises again for each of them.
  double times_linked = 1;

  HotParts parts() const;
  // The same sources and binaries in a workspace that has moved.
  HotSources after_move(const fs::path& from, const fs::path& to) const;
};

// `samples` are those in the binaries that the steps made.
HotSources find_hot_sources(const PcSamples& samples, const std::vector<BuildStep>& steps);

// How many of those samples fell in the code of each source.
std::map<fs::path, double> samples_by_source(const PcSamples& samples, const std::vector<BuildStep>& steps);

// The parts that a tuning's builds make again. Returns none if they should build the whole project, because
// too little would be saved or because the hot sources are not known for all that will be run.
HotParts parts_worth_building(const PreparedProject& project, const HotSources& hot);

}  // namespace autobuild
