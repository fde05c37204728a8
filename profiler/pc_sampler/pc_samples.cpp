#include "profiler/pc_sampler/pc_samples.hpp"

#include <algorithm>
#include <fstream>

#include "support/files/files.hpp"

namespace autobuild {
namespace {

template <class Record>
bool read_raw(std::istream& stream, Record& record) {
  return static_cast<bool>(stream.read(reinterpret_cast<char*>(&record), sizeof record));
}

// It reads no further than the file goes, whatever the count says.
template <class Record>
std::vector<Record> read_array(std::istream& stream, uint64_t count) {
  std::vector<Record> records;
  for (Record record{}; records.size() < count && read_raw(stream, record);) records.push_back(record);
  return records;
}

SampledProcess read_process(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  RecordHeader header;
  read_raw(stream, header);
  SampledProcess process{header.rank, header.seconds, header.cpu_seconds};
  const auto samples = read_array<RawSample>(stream, header.samples);
  const auto passages = read_array<RawPassage>(stream, header.passages);
  std::vector<CountedCalls*> counters;
  for (const uint64_t total : read_array<uint64_t>(stream, header.counters)) {
    std::string name;
    std::getline(stream, name, '\0');
    counters.push_back(total != uncounted ? &(process.calls[name] = {total, {}}) : nullptr);
  }
  for (const auto& [counter, seconds, calls] : passages) {
    if (counter < counters.size() && counters[counter] != nullptr)
      counters[counter]->passages.push_back({calls, seconds});
  }
  std::vector<RawBinary> extents;
  std::string path;
  for (RawBinary extent{}; read_raw(stream, extent) && std::getline(stream, path, '\0');) {
    extents.push_back(extent);
    process.binaries.emplace_back(path);
  }
  for (const RawSample& sample : samples) {
    const auto binary = std::ranges::find_if(extents, [&](const RawBinary& each) {
      return sample.address >= each.start && sample.address < each.end;
    });
    if (binary != extents.end())
      process.samples.push_back(
          {sample.seconds, static_cast<size_t>(binary - extents.begin()), sample.address - binary->base});
  }
  return process;
}

}  // namespace

int total_of(const Hits& hits) {
  int total = 0;
  for (const auto& [address, count] : hits) total += count;
  return total;
}

int total_of(const PcSamples& samples) {
  int total = 0;
  for (const auto& [binary, hits] : samples) total += total_of(hits);
  return total;
}

void add_samples(PcSamples& samples, const PcSamples& more) {
  for (const auto& [binary, hits] : more) {
    for (Hits& sum = samples[binary]; const auto& [address, count] : hits) sum[address] += count;
  }
}

PcSamples SampledProcess::samples_since(double start) const {
  std::vector<Hits> hits(binaries.size());
  for (const Sample& sample : samples) {
    if (sample.seconds >= start) ++hits[sample.binary][sample.address];
  }
  PcSamples found;
  for (size_t binary = 0; binary < binaries.size(); ++binary) {
    if (!hits[binary].empty()) found[binaries[binary]] = hits[binary];
  }
  return found;
}

std::vector<SampledProcess> read_sampled_processes(const fs::path& folder) {
  std::vector<SampledProcess> processes;
  for (const fs::path& file : list_folder(folder)) {
    if (file.extension() == record_extension) processes.push_back(read_process(file));
  }
  return processes;
}

PcSamples samples_of(const std::vector<SampledProcess>& processes) {
  PcSamples samples;
  for (const SampledProcess& process : processes) add_samples(samples, process.samples_since(0));
  return samples;
}

}  // namespace autobuild
