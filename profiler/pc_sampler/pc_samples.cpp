#include "profiler/pc_sampler/pc_samples.hpp"

#include <fstream>

#include "support/files/files.hpp"
#include "support/files/locations.hpp"

namespace autobuild {

int total_of(const Hits& hits) {
  int total = 0;
  for (const auto& [address, count] : hits) total += count;
  return total;
}

PcSamples sample_run(const PrefixedRun& run, const fs::path& scratch) {
  const fs::path folder = fs::absolute(scratch) / "samples";
  reset_folder(folder);
  Words prefix = preloading(companion("autobuild-sampler.so"));
  append(prefix, {"env", "AUTOBUILD_SAMPLES=" + folder.string()});
  if (!run(prefix).exit.ok()) return {};
  PcSamples samples;
  for (const fs::path& file : list_folder(folder)) {
    std::ifstream stream(file);
    uint64_t address = 0;
    for (std::string binary; stream >> address && std::getline(stream.ignore(), binary);)
      ++samples[binary][address];
  }
  return samples;
}

}  // namespace autobuild
