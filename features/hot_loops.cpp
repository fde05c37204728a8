#include "features/hot_loops.hpp"

#include "features/disassembly.hpp"
#include "project/binaries/elf_file.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

constexpr size_t most_functions = 4;
constexpr size_t most_loops = 6;
constexpr size_t longest_loop = 1000;

Words hottest_functions(const fs::path& binary, const Hits& hits) {
  std::multimap<int, std::string, std::greater<>> by_hits;
  for (const auto& [name, entry] : ElfFile(binary).symbols(SHT_SYMTAB)) {
    if (ELF64_ST_TYPE(entry.st_info) != STT_FUNC) continue;
    const Hits inside(hits.lower_bound(entry.st_value), hits.lower_bound(entry.st_value + entry.st_size));
    if (!inside.empty()) by_hits.emplace(total_of(inside), name);
  }
  Words names;
  for (const auto& [count, name] : by_hits) {
    if (names.size() < most_functions) names.push_back(name);
  }
  return names;
}

}  // namespace

double HotLoop::vector_share() const {
  const auto count = std::ranges::count_if(instructions, is_vector_arithmetic);
  return static_cast<double>(count) / static_cast<double>(instructions.size());
}

std::vector<HotLoop> find_hot_loops(const std::string& listing, const Hits& hits) {
  using Span = Listing::Span;
  const auto [instructions, jumps, calls, spans] = read_listing(listing);
  std::map<Span, int> hits_in;
  for (const auto& hit : hits) {
    const auto holds = [&](const Span& span) { return span.first <= hit.first && hit.first <= span.second; };
    if (const auto span = std::ranges::find_if(spans, holds); span != spans.end())
      hits_in[*span] += hit.second;
  }
  std::vector<HotLoop> loops;
  for (const auto& [span, count] : hits_in) {
    HotLoop loop{.hits = count};
    for (auto each = instructions.lower_bound(span.first); each != instructions.upper_bound(span.second);
         ++each)
      loop.instructions.push_back(each->second);
    if (loop.instructions.size() <= longest_loop) loops.push_back(std::move(loop));
  }
  std::ranges::stable_sort(loops, std::greater(), &HotLoop::hits);
  loops.resize(std::min(loops.size(), most_loops));
  return loops;
}

std::vector<HotLoop> analyse_hot_loops(const fs::path& binary, const Hits& hits, const fs::path& scratch) {
  std::string listing;
  for (const auto& [symbol, text] : disassemble(binary, hottest_functions(binary, hits))) listing += text;
  std::vector<HotLoop> loops = find_hot_loops(listing, hits);
  std::vector<Words> bodies(loops.size());
  std::ranges::transform(loops, bodies.begin(), &HotLoop::instructions);
  const std::vector<LoopCycles> modelled = model_cycles(bodies, scratch);
  loops.resize(modelled.size());
  for (size_t index = 0; index < loops.size(); ++index) {
    loops[index].cycles = modelled[index].cycles;
    loops[index].least_cycles = modelled[index].least_cycles;
  }
  return loops;
}

FunctionCode describe_function_code(const std::string& listing, const Hits& hits) {
  static const Pattern call(R"(\s(?:callq?|jmpq?|bl|b)\s+0x[0-9a-f]+ <([^>+@]+)(?:@plt)?>)");
  FunctionCode code{.hits = total_of(hits)};
  for (const std::string& line : split(listing, "\n")) {
    if (const auto callee = call.first_group(line)) code.callees.push_back(*callee);
  }
  std::map<int, int, std::greater<>> hits_by_width;
  int in_loops = 0;
  for (const HotLoop& loop : find_hot_loops(listing, hits)) {
    in_loops += loop.hits;
    code.fuses = code.fuses || std::ranges::any_of(loop.instructions, is_fused_multiply_add);
    if (const int bits = vector_bits_of(loop.instructions); bits > 0) hits_by_width[bits] += loop.hits;
  }
  for (int vector_hits = 0; const auto& [bits, count] : hits_by_width) {
    vector_hits += count;
    if (code.vector_bits == 0 && 3 * vector_hits >= in_loops && 5 * vector_hits >= code.hits)
      code.vector_bits = bits;
  }
  return code;
}

std::map<std::string, FunctionCode> read_function_code(const fs::path& binary,
                                                       const std::map<std::string, Hits>& functions) {
  Words symbols;
  for (const auto& [symbol, hits] : functions) symbols.push_back(symbol);
  std::map<std::string, FunctionCode> found;
  for (const auto& [symbol, listing] : disassemble(binary, symbols))
    found[symbol] = describe_function_code(listing, functions.at(symbol));
  return found;
}

}  // namespace autobuild
