// Each instrumented source file leaves one report for each process, in lines like these:
//
//   blocks 120                               how many the file has
//   file solver.c
//   defines solve                            a symbol that other files can call
//   function solve
//   block 1000 7 instructions=9 load=2 >exp  ran 1,000 times; is block 7; holds these; calls exp
//   end
//
// A block may also name other blocks: "@taken=8" is one that only its branch leads to, and "@header=7" and
// "@preheader=6" belong to its innermost loop. Blocks that never ran are left out.

#include "features/execution_counts.hpp"

#include <cmath>
#include <fstream>
#include <set>
#include <tuple>

#include "features/symbols.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"

namespace autobuild {
namespace {

using Totals = std::map<std::string, double>;

struct Block {
  std::string function;
  double runs = 0;
  Totals weights;
  std::map<std::string, long> related;
  Words callees;
};

struct Report {
  std::string file;
  size_t all_blocks = 0;
  Words defined;
  std::map<long, Block> blocks;

  double runs_of(long index) const { return blocks.contains(index) ? blocks.at(index).runs : 0; }
};

void read_block(const Words& words, const std::string& function, Report& report) {
  if (words.size() < 2) return;
  Block& block = report.blocks[std::strtol(words[1].c_str(), nullptr, 10)];
  block.function = function;
  block.runs = std::strtod(words[0].c_str(), nullptr);
  for (size_t at = 2; at < words.size(); ++at) {
    const std::string& word = words[at];
    const size_t equals = word.find('=');
    if (word[0] == '>') {
      block.callees.push_back(word.substr(1));
    } else if (equals != std::string::npos) {
      const long value = std::strtol(word.c_str() + equals + 1, nullptr, 10);
      if (word[0] == '@') block.related[word.substr(1, equals - 1)] = value;
      if (word[0] != '@') block.weights[word.substr(0, equals)] = static_cast<double>(value);
    }
  }
}

// Empty for a report that was cut short.
Report read_report(const fs::path& file) {
  Report report;
  std::string function;
  std::ifstream stream(file);
  for (std::string kind, rest; stream >> kind && std::getline(stream, rest);) {
    if (kind == "blocks") report.all_blocks = std::strtoul(rest.c_str(), nullptr, 10);
    if (kind == "file") report.file = trim(rest);
    if (kind == "defines") report.defined.emplace_back(trim(rest));
    if (kind == "function") function = trim(rest);
    if (kind == "block") read_block(split(rest), function, report);
    if (kind == "end") return report;
  }
  return {};
}

// Adds up reports, one at a time, since thousands of ranks may have left them.
class Tally {
 public:
  void add(const Report& report) {
    defined_.insert(report.defined.begin(), report.defined.end());
    std::set<long>& reached = reached_[{report.file, report.all_blocks}];
    for (const auto& [index, block] : report.blocks) {
      reached.insert(index);
      if (!block.weights.contains("instructions")) continue;
      for (const auto& [name, weight] : block.weights) totals_[name] += block.runs * weight;
      for (const std::string& callee : block.callees) calls_[callee] += block.runs;
      add_control_flow(report, block);
      BlockRuns& block_runs = block_runs_[{report.file, block.function, index}];
      block_runs.size = block.weights.at("instructions");
      block_runs.runs += block.runs;
    }
  }

  ExecutionCounts result() const {
    if (!totals_.contains("instructions") || totals_.at("instructions") <= 0) return {};
    Totals totals = totals_;
    for (const auto& [callee, count] : calls_) {
      totals[defined_.contains(callee) ? "cross_file_calls" : "library_calls"] += count;
      if (is_allocator(callee)) totals["allocations"] += count;
      if (is_math_function(callee) && !defined_.contains(callee)) totals["math_calls"] += count;
    }
    totals["hot_code"] = hot_code();
    CodeReach reach;
    for (const auto& [file, reached] : reached_) {
      reach.reached += reached.size();
      reach.blocks += file.second;
    }
    return {.totals = totals, .functions = functions(), .reach = reach};
  }

 private:
  struct BlockRuns {
    double runs = 0;
    double size = 0;
  };

  void add_control_flow(const Report& report, const Block& block) {
    if (block.related.contains("taken")) {
      const double taken = std::min(report.runs_of(block.related.at("taken")), block.runs);
      totals_["followed_branches"] += block.runs;
      totals_["usual_way"] += std::max(taken, block.runs - taken);
    }
    if (block.related.contains("header") && block.related.contains("preheader")) {
      const double entries = std::max(report.runs_of(block.related.at("preheader")), 1.0);
      const double executed = block.runs * block.weights.at("instructions");
      totals_["with_trip_count"] += executed;
      totals_["log_trips"] += executed * std::log2(1 + report.runs_of(block.related.at("header")) / entries);
    }
  }

  // The size of the hottest blocks that together make up nine tenths of the run.
  double hot_code() const {
    std::vector<BlockRuns> blocks;
    blocks.reserve(block_runs_.size());
    for (const auto& [place, block_runs] : block_runs_) blocks.push_back(block_runs);
    std::ranges::sort(blocks, {}, [](const BlockRuns& block) { return std::pair(-block.runs, -block.size); });
    double left = 0.9 * totals_.at("instructions");
    double size = 0;
    for (const BlockRuns& block : blocks) {
      if (left <= 0) break;
      left -= block.runs * block.size;
      size += block.size;
    }
    return size;
  }

  std::vector<HotFunction> functions() const {
    std::map<std::pair<std::string, std::string>, double> executed;
    for (const auto& [place, block_runs] : block_runs_) {
      executed[{std::get<0>(place), std::get<1>(place)}] += block_runs.runs * block_runs.size;
    }
    std::vector<HotFunction> functions;
    for (const auto& [place, count] : executed) {
      if (count > 0)
        functions.push_back({demangle(place.second), place.first, count / totals_.at("instructions")});
    }
    std::ranges::sort(functions, {}, [](const HotFunction& function) {
      return std::tuple(-function.share, function.file, function.name);
    });
    return functions;
  }

  Totals totals_;
  Totals calls_;
  std::set<std::string> defined_;
  std::map<std::pair<std::string, size_t>, std::set<long>> reached_;  // by file and its number of blocks
  std::map<std::tuple<std::string, std::string, long>, BlockRuns> block_runs_;  // by file, function and block
};

}  // namespace

int plugin_llvm_version() { return AUTOBUILD_LLVM_VERSION; }

// Flang takes few of Clang's flags, so the plugin itself turns vectorising and unrolling off.
Words counting_flags() { return {"-O1", "-fpass-plugin=" + companion("autobuild-counting.so").string()}; }

Environment counting_environment(const fs::path& folder) {
  return {{"AUTOBUILD_COUNTS", fs::absolute(folder)}};
}

ExecutionCounts read_execution_counts(const fs::path& folder) {
  Tally tally;
  for (const fs::path& file : list_folder(folder)) tally.add(read_report(file));
  return tally.result();
}

}  // namespace autobuild
