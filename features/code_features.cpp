#include "features/code_features.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "features/machine_loops.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

constexpr size_t most_modelled_loops = 3;
constexpr size_t longest_modelled_loop = 1000;

// Without a run, an instruction is taken to run eight times as often for each loop around it, up to four
// loops.
double weight_at(int depth) { return std::pow(8, std::min(depth, 4)); }

bool accesses_memory(const std::string& instruction) {
  static const Pattern operand(R"(\(.*%|\[)");
  return operand.found_in(instruction) && !instruction.starts_with("lea") && !instruction.starts_with("nop");
}

// Most of these are spills and reloads. In optimised code, %rbp is the frame pointer where its offsets are
// negative.
bool accesses_stack(const std::string& instruction) {
  static const Pattern slot(R"(\(%rsp\)|-0x[0-9a-f]+\(%rbp\)|\[sp\b|^(?:push|pop)q)");
  return slot.found_in(instruction) && !instruction.starts_with("lea");
}

// The bytes that an instruction loads or stores, other than on the stack or from a table of constants.
int data_bytes(const std::string& instruction) {
  static const std::vector<std::pair<Pattern, int>> widths{
      {Pattern(R"(^\w+(?:sd|[hl]p[sd])\s|^v?movq\s)"), 8},
      {Pattern(R"(^\w+ss\s|^v?movd\s|^movslq)"), 4},
      {Pattern(R"(^v(?:insert|extract))"), 16},
      {Pattern("%zmm"), 64},
      {Pattern("%ymm"), 32},
      {Pattern(R"(%xmm|\bq\d)"), 16},
      {Pattern(R"(^mov[sz]b|^\w+b\s)"), 1},
      {Pattern(R"(^mov[sz]w|^\w+w\s)"), 2},
      {Pattern(R"(^\w+l\s|^\w+\s+[ws]\d)"), 4}};
  if (!accesses_memory(instruction) || accesses_stack(instruction) || contains(instruction, "%rip")) return 0;
  const auto width =
      std::ranges::find_if(widths, [&](const auto& each) { return each.first.found_in(instruction); });
  return width != widths.end() ? width->second : 8;
}

Words kinds_of(const std::string& instruction) {
  static const std::map<std::string, Pattern> patterns{
      {"scalar_float", Pattern(R"(^v?(?:add|sub|mul|div|min|max|sqrt|fn?m\w+)s[sd]\s|^f\w+\s+[sd]\d)")},
      {"divide", Pattern(R"(^(?:[vifsu]?div|[vf]?sqrt))")},
      {"branch", Pattern(R"(^(?:notrack\s+)?(?:j\w+|br?|b\.\w+|[ct]bn?z)\s)")},
      {"select", Pattern(R"(^(?:cmov|set|v?p?blend|f?csel|cset))")},
      {"shuffle", Pattern(R"(^v?p?(?:shuf|perm|unpck|insert|extract|insr|extr|gather|scatter|alignr))")},
      {"copy", Pattern(R"(^v?mov\w*\s+%\w+, %\w+$)")}};
  Words kinds;
  for (const auto& [kind, pattern] : patterns) {
    if (pattern.found_in(instruction)) kinds.push_back(kind);
  }
  if (is_vector_arithmetic(instruction)) kinds.emplace_back("vector");
  if (is_fused_multiply_add(instruction)) kinds.emplace_back("fused");
  if (accesses_stack(instruction)) {
    kinds.emplace_back("stack");
  } else if (accesses_memory(instruction)) {
    kinds.emplace_back("memory");
  }
  return kinds;
}

double bytes_of(const MachineLoop& loop) {
  double bytes = 0;
  for (const std::string& instruction : loop.instructions) bytes += data_bytes(instruction);
  return bytes;
}

// Static functions of several files may have one name, and then follow each other in one listing.
Words single_functions(const Words& listings) {
  Words functions;
  for (const std::string& listing : listings) {
    for (const std::string& line : split(listing, "\n")) {
      if (functions.empty() || line.ends_with(">:")) functions.emplace_back();
      functions.back() += line + "\n";
    }
  }
  return functions;
}

// Adds the size and the instruction mix, and returns the innermost loops.
std::vector<MachineLoop> add_instruction_mix(const Words& listings, CodeFeatures& features) {
  std::vector<MachineLoop> loops;
  std::map<std::string, double> by_kind;
  for (const std::string& kind :
       split("branch call copy divide fused memory scalar_float select shuffle stack vector"))
    by_kind[kind] = 0;
  double total = 0;
  double size = 0;
  for (const std::string& text : single_functions(listings)) {
    const Listing listing = read_listing(text);
    const LoopNests nests = find_loop_nests(listing);
    for (const auto& [address, depth] : nests.depths) {
      ++size;
      total += weight_at(depth);
      for (const std::string& kind :
           listing.calls.contains(address) ? Words{"call"} : kinds_of(listing.instructions.at(address)))
        by_kind[kind] += weight_at(depth);
    }
    loops.insert(loops.end(), nests.innermost.begin(), nests.innermost.end());
  }
  if (size == 0) return {};
  features["log_size"] = std::log2(size);
  features["loops"] = static_cast<double>(loops.size());
  for (const auto& [kind, weight] : by_kind) features[kind] = weight / total;
  return loops;
}

void add_loop_features(const std::vector<MachineLoop>& loops, CodeFeatures& features) {
  if (loops.empty()) return;
  double total = 0;
  double vectorised = 0;
  for (const MachineLoop& loop : loops) {
    const double bits = vector_bits_of(loop.instructions);
    total += weight_at(loop.depth);
    vectorised += bits > 0 ? weight_at(loop.depth) : 0;
    features["vector_bits"] = std::max(features["vector_bits"], bits);
    features["depth"] = std::max<double>(features["depth"], loop.depth);
  }
  features["vector_loops"] = vectorised / total;
}

// The loops that most likely hold the time. Among the deepest, an unrolled or vectorised loop moves more data
// in an iteration than the loop that finishes its remainder.
std::vector<MachineLoop> main_loops(std::vector<MachineLoop> loops) {
  std::erase_if(loops, [](const MachineLoop& loop) {
    return loop.instructions.empty() || loop.instructions.size() > longest_modelled_loop;
  });
  std::multimap<std::pair<int, double>, MachineLoop, std::greater<>> ranked;
  for (const MachineLoop& loop : loops) ranked.emplace(std::pair(loop.depth, bytes_of(loop)), loop);
  loops.clear();
  for (const auto& [rank, loop] : ranked) {
    if (loops.size() < most_modelled_loops) loops.push_back(loop);
  }
  return loops;
}

// Cycles for each byte can be compared between builds, however they unroll or vectorise a loop.
void add_cycle_features(const std::vector<MachineLoop>& loops, std::span<const LoopCycles> modelled,
                        CodeFeatures& features) {
  LoopCycles sum;
  double instructions = 0;
  double bytes = 0;
  for (size_t index = 0; index < loops.size(); ++index) {
    sum.cycles += modelled[index].cycles;
    sum.least_cycles += modelled[index].least_cycles;
    instructions += static_cast<double>(loops[index].instructions.size());
    bytes += bytes_of(loops[index]);
  }
  if (sum.cycles == 0) return;
  features["log_loop_size"] = std::log2(instructions / static_cast<double>(loops.size()));
  features["cycles_per_instruction"] = sum.cycles / instructions;
  features["waiting"] = 1 - sum.least_cycles / sum.cycles;
  if (bytes > 0) features["log_cycles_per_byte"] = std::log2(sum.cycles / bytes);
}

}  // namespace

std::map<std::string, CodeFeatures> describe_code(const std::map<std::string, Words>& listings,
                                                  const fs::path& scratch) {
  std::map<std::string, CodeFeatures> described;
  std::map<std::string, std::vector<MachineLoop>> chosen;
  std::vector<Words> bodies;
  for (const auto& [function, texts] : listings) {
    const std::vector<MachineLoop> loops = add_instruction_mix(texts, described[function]);
    add_loop_features(loops, described[function]);
    for (const MachineLoop& loop : chosen[function] = main_loops(loops)) bodies.push_back(loop.instructions);
  }
  // llvm-mca is slow to start, so it models all loops in one run.
  const std::vector<LoopCycles> modelled = model_cycles(bodies, scratch);
  if (modelled.empty()) return described;
  for (size_t first = 0; const auto& [function, loops] : chosen) {
    add_cycle_features(loops, std::span(modelled).subspan(first), described[function]);
    first += loops.size();
  }
  return described;
}

}  // namespace autobuild
