#include "tuner/pgo/gcc_profile.hpp"

#include <cstring>
#include <utility>

#include "support/files/files.hpp"
#include "tuner/pgo/flow_graph.hpp"

namespace autobuild {
namespace {

constexpr uint32_t function_tag = 0x01000000;
constexpr uint32_t blocks_tag = 0x01410000;
constexpr uint32_t arcs_tag = 0x01430000;
constexpr uint32_t summary_tag = 0xa1000000;
constexpr uint32_t arc_counters_tag = 0x01a10000;
constexpr uint32_t interval_tag = 0x01a30000;
constexpr uint32_t power_of_two_tag = 0x01a50000;
constexpr uint32_t common_values_tag = 0x01a70000;
constexpr uint32_t indirect_calls_tag = 0x01a90000;
constexpr uint32_t average_tag = 0x01ab0000;

// A .gcda or .gcno file. What lies beyond its end reads as zero.
class CoverageFile {
 public:
  struct Record {
    uint32_t tag;
    size_t start;
    size_t size;  // zero for counters that are all zero
  };

  explicit CoverageFile(const fs::path& file) : bytes_(fs::exists(file) ? read_file(file) : "") {
    // The version is four characters, last first: "*22B" is GCC 12.2. From 12 on, lengths are in bytes.
    const bool in_bytes = bytes_.size() > 7 && 10 * (bytes_[7] - 'A') + (bytes_[6] - '0') >= 12;
    const size_t unit = in_bytes ? 1 : 4;
    size_t at = in_bytes ? 16 : 12;
    if (file.extension() == ".gcno") at += 4 + unit * get<uint32_t>(at) + 4;  // the folder, and a flag
    while (at + 8 <= bytes_.size()) {
      const size_t size = unit * std::max(get<int32_t>(at + 4), 0);
      if (at + 8 + size > bytes_.size()) break;
      records_.push_back({get<uint32_t>(at), at + 8, size});
      at += 8 + size;
    }
  }

  const std::vector<Record>& records() const { return records_; }
  const std::string& bytes() const { return bytes_; }

  template <class Value>
  Value get(size_t at) const {
    Value value{};
    if (at + sizeof value <= bytes_.size()) std::memcpy(&value, &bytes_[at], sizeof value);
    return value;
  }
  template <class Value>
  void set(size_t at, Value value) {
    if (at + sizeof value <= bytes_.size()) std::memcpy(&bytes_[at], &value, sizeof value);
  }
  void multiply(size_t at, int64_t factor) { set(at, get<uint64_t>(at) * factor); }

 private:
  std::string bytes_;
  std::vector<Record> records_;
};

// The flow graph of each function, by the function's number.
std::map<uint32_t, FlowGraph> read_flow_graphs(const CoverageFile& notes) {
  std::map<uint32_t, FlowGraph> graphs;
  uint32_t function = 0;
  for (const auto& [tag, start, size] : notes.records()) {
    if (tag == function_tag) function = notes.get<uint32_t>(start);
    if (tag == blocks_tag) graphs[function] = {notes.get<uint32_t>(start), {}};
    for (size_t at = start + 4; tag == arcs_tag && at + 8 <= start + size; at += 8) {
      const auto flags = notes.get<uint32_t>(at + 4);
      graphs[function].arcs.push_back({.from = notes.get<uint32_t>(start),
                                       .to = notes.get<uint32_t>(at),
                                       .counted = (flags & 1U) == 0,
                                       .abnormal = (flags & 2U) != 0});
    }
  }
  return graphs;
}

// The factor by which every count is multiplied, so that there is room for counts below the original one.
int64_t scale_for(const std::vector<fs::path>& profiles) {
  int64_t largest = 1;
  for (const fs::path& profile : profiles) {
    const CoverageFile file(profile);
    for (const auto& [tag, start, size] : file.records()) {
      for (size_t at = start; tag == arc_counters_tag && at < start + size; at += 8)
        largest = std::max(largest, file.get<int64_t>(at));
    }
  }
  return std::clamp<int64_t>((int64_t{1} << 52) / largest, 1, 1 << 20);
}

bool smooth_function(CoverageFile& file, const CoverageFile::Record& counters, FlowGraph graph, int64_t scale,
                     CodeReach& reach) {
  if (std::ranges::count(graph.arcs, true, &FlowArc::counted) * 8UL != counters.size) return false;
  for (size_t at = counters.start; FlowArc & arc : graph.arcs) {
    if (arc.counted) arc.count = file.get<int64_t>(std::exchange(at, at + 8)) * scale;
  }
  if (!derive_counts(graph)) return false;
  reach.reached += blocks_reached(graph);
  add_flow_to_unreached(graph);
  for (size_t at = counters.start; const FlowArc& arc : graph.arcs) {
    if (arc.counted) file.set(std::exchange(at, at + 8), arc.count);
  }
  return true;
}

// GCC checks these against the count of their block.
void scale_value_counters(CoverageFile& file, const CoverageFile::Record& record, int64_t scale) {
  const size_t end = record.start + record.size;
  if (record.tag == interval_tag || record.tag == power_of_two_tag || record.tag == average_tag) {
    for (size_t at = record.start; at < end; at += 8) file.multiply(at, scale);
  }
  if (record.tag != common_values_tag && record.tag != indirect_calls_tag) return;
  // Each is a total, a number of pairs, and those pairs of a value and its count.
  for (size_t at = record.start; at < end;) {
    file.multiply(at, scale);
    const auto pairs = file.get<uint64_t>(at + 8);
    at += 16;
    for (uint64_t pair = 0; pair < pairs && at < end; ++pair, at += 16) file.multiply(at + 8, scale);
  }
}

bool smooth_file(const fs::path& profile, int64_t scale, CodeReach& reach) {
  std::map<uint32_t, FlowGraph> graphs =
      read_flow_graphs(CoverageFile(fs::path(profile).replace_extension(".gcno")));
  CoverageFile file(profile);
  uint32_t function = 0;
  for (const CoverageFile::Record& record : file.records()) {
    if (record.tag == function_tag) function = file.get<uint32_t>(record.start);
    // GCC treats code as cold if its count is far below this number, which is the largest count of the run.
    if (record.tag == summary_tag) file.set<uint32_t>(record.start + 4, 1);
    scale_value_counters(file, record, scale);
    if (record.tag != arc_counters_tag) continue;
    reach.blocks += std::max(graphs[function].blocks, 2U) - 2;
    if (record.size > 0 && !smooth_function(file, record, graphs[function], scale, reach)) return false;
  }
  write_file(profile, file.bytes());
  return true;
}

}  // namespace

CodeReach smooth_gcc_profiles(const fs::path& folder) {
  std::vector<fs::path> profiles = list_folder(folder);
  std::erase_if(profiles, [](const fs::path& file) { return file.extension() != ".gcda"; });
  const int64_t scale = scale_for(profiles);
  CodeReach reach;
  for (const fs::path& profile : profiles) {
    if (!smooth_file(profile, scale, reach)) fs::remove(profile);
  }
  for (const fs::path& file : list_folder(folder)) {
    if (file.extension() == ".gcno") fs::remove(file);
  }
  return reach;
}

}  // namespace autobuild
