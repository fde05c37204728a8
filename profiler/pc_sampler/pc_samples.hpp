#pragma once

// Reads what autobuild-sampler.so recorded.

#include "profiler/pc_sampler/sampler_protocol.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

using Hits = std::map<uint64_t, int>;  // How often the program counter was found at each address of a binary.

// Where a run spent its processor time, by binary.
using PcSamples = std::map<fs::path, Hits>;

int total_of(const Hits& hits);
int total_of(const PcSamples& samples);
void add_samples(PcSamples& samples, const PcSamples& more);

// A progress point, and when a run passed it: the moment at which a function had been called this often.
struct Passage {
  uint64_t calls = 0;
  double seconds = 0;
};

struct CountedCalls {
  uint64_t total = 0;
  std::vector<Passage> passages;  // in order
};

// One process of a run. Its times are seconds since it began.
struct SampledProcess {
  struct Sample {
    double seconds;
    size_t binary;
    uint64_t address;
  };
  long rank = 0;
  double seconds = 0;
  double cpu_seconds = 0;
  std::vector<fs::path> binaries;
  std::vector<Sample> samples;                // in order
  std::map<std::string, CountedCalls> calls;  // by counter

  PcSamples samples_since(double start) const;
};

// The records in the folder that a sampled run left. A process that was killed leaves none.
std::vector<SampledProcess> read_sampled_processes(const fs::path& folder);

PcSamples samples_of(const std::vector<SampledProcess>& processes);

}  // namespace autobuild
