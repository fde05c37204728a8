#include "features/disassembly.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "features/execution_counts.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/process/process.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

std::optional<std::string> ask_llvm(const std::string& tool, Words arguments) {
  const auto program = find_program(fmt::format("{}-{}", tool, plugin_llvm_version()));
  if (!program) return std::nullopt;
  arguments.insert(arguments.begin(), *program);
  const Streams answer = capture_apart({.argv = arguments, .timeout = Seconds(10)});
  return answer.exit.ok() ? std::optional(answer.output) : std::nullopt;
}

}  // namespace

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
      listing.jumps[address] = first;
      if (first >= function_start && first <= address) listing.loops.emplace_back(first, address);
      code = code.substr(0, code.find(*target + " <")) + "top";
    }
    if (call.found_in(code)) listing.calls.insert(address);
    if (!call.found_in(code)) listing.instructions[address] = trim(code.substr(0, code.find("# ")));
  }
  std::ranges::sort(listing.loops, {}, [](const Listing::Span& loop) { return loop.second - loop.first; });
  return listing;
}

std::map<std::string, std::string> disassemble(const fs::path& binary, const Words& symbols) {
  if (symbols.empty()) return {};
  const std::string text =
      ask_llvm("llvm-objdump", {"--no-show-raw-insn", "--disassemble-symbols=" + join(symbols, ","), binary})
          .value_or("");
  std::map<std::string, std::string> found;
  for (const std::string& symbol : symbols) {
    // Static functions of several files may have one name.
    const std::string heading = " <" + symbol + ">:\n";
    std::string all;
    for (size_t at = text.find(heading); at != std::string::npos; at = text.find(heading, at + 1)) {
      const size_t start = text.rfind('\n', at) + 1;
      all += text.substr(start, text.find("\n\n", at) - start) + "\n";
    }
    if (!all.empty()) found[symbol] = all;
  }
  return found;
}

std::vector<LoopCycles> model_cycles(const std::vector<Words>& loops, const fs::path& scratch) {
  if (loops.empty()) return {};
  std::string assembly = "top:\n";
  for (const Words& loop : loops) assembly += "# LLVM-MCA-BEGIN\n" + join(loop, "\n") + "\n# LLVM-MCA-END\n";
  write_file(scratch / "loops.s", assembly);
  const auto report = ask_llvm(
      "llvm-mca", {"-mcpu=native", "-iterations=30", "-json", "-instruction-info=false",
                   "-resource-pressure=false", "-skip-unsupported-instructions=any", scratch / "loops.s"});
  if (!report) return {};
  const Json regions = Json::parse(*report).at("CodeRegions");
  if (regions.size() != loops.size()) return {};
  std::vector<LoopCycles> modelled;
  for (const Json& region : regions) {
    const Json& summary = region.at("SummaryView");
    modelled.push_back({summary.at("TotalCycles").get<double>() / summary.at("Iterations").get<double>(),
                        summary.at("BlockRThroughput")});
  }
  return modelled;
}

bool is_vector_arithmetic(const std::string& instruction) {
  // Moves and exclusive ors are left out, since scalar code copies and clears whole registers.
  static const Pattern packed(
      R"(^v?(add|sub|mul|div|min|max|sqrt|fn?m\w+)p[sd]\s|^v?p(add|sub|mul|madd|and|or|cmp|s[lr]|min|max)|\b(v\d+\.\d+|z\d+\.)[bhsd]\b)");
  return packed.found_in(instruction);
}

bool is_fused_multiply_add(const std::string& instruction) {
  static const Pattern fused(R"(^v?fn?m(add|sub|l[as]))");
  return fused.found_in(instruction);
}

int vector_bits_of(const Words& loop) {
  constexpr double least_vector_share = 0.08;
  const auto vectors = static_cast<double>(std::ranges::count_if(loop, is_vector_arithmetic));
  if (vectors == 0 || vectors < least_vector_share * static_cast<double>(loop.size())) return 0;
  const std::string text = join(loop);
  return contains(text, "%zmm") ? 512 : contains(text, "%ymm") ? 256 : 128;
}

}  // namespace autobuild
