#include "features/hot_loops.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "features/execution_counts.hpp"
#include "project/binaries/elf_file.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

constexpr size_t most_functions = 4;
constexpr size_t most_loops = 6;
constexpr size_t longest_loop = 1000;

using Span = std::pair<uint64_t, uint64_t>;  // the addresses of the first and the last instruction

struct Listing {
  std::map<uint64_t, std::string> instructions;
  std::vector<Span> loops;
};

// Lines look like "  11a4:   jne  0x1190 <main+0x50>". A jump back within a function closes a loop.
Listing read_listing(const std::string& text) {
  static const Pattern function(R"(^([0-9a-f]+) <.*>:$)");
  static const Pattern instruction(R"(^\s*([0-9a-f]+):\s)");
  static const Pattern jump(R"(^(?:j\w+|b|b\.\w+|[ct]bn?z)\s.*\b(0x[0-9a-f]+) <)");
  static const Pattern call(R"(^(?:callq?|blr?)\s)");
  Listing listing;
  uint64_t function_start = 0;
  for (const std::string& line : split(text, "\n")) {
    if (const auto start = function.first_group(line)) function_start = std::stoull(*start, nullptr, 16);
    const auto place = instruction.first_group(line);
    if (!place) continue;
    const uint64_t address = std::stoull(*place, nullptr, 16);
    std::string code(trim(std::string_view(line).substr(line.find(':') + 1)));
    if (const auto target = jump.first_group(code)) {
      const uint64_t first = std::stoull(*target, nullptr, 16);
      if (first >= function_start && first <= address) listing.loops.emplace_back(first, address);
      code = code.substr(0, code.find(*target + " <")) + "top";
    }
    if (!call.found_in(code)) listing.instructions[address] = trim(code.substr(0, code.find("# ")));
  }
  std::ranges::sort(listing.loops, {}, [](const Span& loop) { return loop.second - loop.first; });
  return listing;
}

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

std::optional<std::string> ask_llvm(const std::string& tool, Words arguments) {
  const auto program = find_program(fmt::format("{}-{}", tool, plugin_llvm_version()));
  if (!program) return std::nullopt;
  arguments.insert(arguments.begin(), *program);
  const Streams answer = capture_apart({.argv = arguments, .timeout = Seconds(10)});
  return answer.exit.ok() ? std::optional(answer.output) : std::nullopt;
}

std::string disassemble(const fs::path& binary, const Words& functions) {
  return ask_llvm("llvm-objdump",
                  {"--no-show-raw-insn", "--disassemble-symbols=" + join(functions, ","), binary})
      .value_or("");
}

}  // namespace

double HotLoop::vector_share() const {
  // Moves and exclusive ors are left out, since scalar code copies and clears whole registers.
  static const Pattern packed(
      R"(^v?(add|sub|mul|div|min|max|sqrt|fn?m\w+)p[sd]\s|^v?p(add|sub|mul|madd|and|or|cmp|s[lr]|min|max)|\bv\d+\.\d+[bhsd]\b)");
  const auto count =
      std::ranges::count_if(instructions, [](const std::string& each) { return packed.found_in(each); });
  return static_cast<double>(count) / static_cast<double>(instructions.size());
}

std::vector<HotLoop> find_hot_loops(const std::string& listing, const Hits& hits) {
  const auto [instructions, spans] = read_listing(listing);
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
  const Words functions = hottest_functions(binary, hits);
  if (functions.empty()) return {};
  std::vector<HotLoop> loops = find_hot_loops(disassemble(binary, functions), hits);
  if (loops.empty()) return {};

  std::string assembly = "top:\n";
  for (const HotLoop& loop : loops)
    assembly += "# LLVM-MCA-BEGIN\n" + join(loop.instructions, "\n") + "\n# LLVM-MCA-END\n";
  write_file(scratch / "loops.s", assembly);
  const auto report = ask_llvm(
      "llvm-mca", {"-mcpu=native", "-iterations=30", "-json", "-instruction-info=false",
                   "-resource-pressure=false", "-skip-unsupported-instructions=any", scratch / "loops.s"});
  if (!report) return {};
  const Json regions = Json::parse(*report).at("CodeRegions");
  if (regions.size() != loops.size()) return {};
  for (size_t index = 0; index < loops.size(); ++index) {
    const Json& summary = regions[index].at("SummaryView");
    loops[index].cycles = summary.at("TotalCycles").get<double>() / summary.at("Iterations").get<double>();
    loops[index].least_cycles = summary.at("BlockRThroughput");
  }
  return loops;
}

FunctionCode describe_function_code(const std::string& listing, const Hits& hits) {
  constexpr double least_vector_share = 0.08;
  static const Pattern call(R"(\s(?:callq?|jmpq?|bl|b)\s+0x[0-9a-f]+ <([^>+@]+)(?:@plt)?>)");
  static const Pattern fused(R"(^v?fn?m(add|sub|l[as]))");
  FunctionCode code{.hits = total_of(hits)};
  for (const std::string& line : split(listing, "\n")) {
    if (const auto callee = call.first_group(line)) code.callees.push_back(*callee);
  }
  std::map<int, int, std::greater<>> hits_by_width;
  int in_loops = 0;
  for (const HotLoop& loop : find_hot_loops(listing, hits)) {
    in_loops += loop.hits;
    code.fuses = code.fuses || std::ranges::any_of(loop.instructions, [](const std::string& each) {
                   return fused.found_in(each);
                 });
    const std::string text = join(loop.instructions);
    if (loop.vector_share() >= least_vector_share)
      hits_by_width[contains(text, "%zmm") ? 512 : contains(text, "%ymm") ? 256 : 128] += loop.hits;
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
  const std::string listing = disassemble(binary, symbols);
  std::map<std::string, FunctionCode> found;
  for (const auto& [symbol, hits] : functions) {
    const size_t heading = listing.find(" <" + symbol + ">:\n");
    if (heading == std::string::npos) continue;
    const size_t start = listing.rfind('\n', heading) + 1;
    found[symbol] =
        describe_function_code(listing.substr(start, listing.find("\n\n", heading) - start), hits);
  }
  return found;
}

}  // namespace autobuild
