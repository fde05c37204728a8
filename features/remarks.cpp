#include "features/remarks.hpp"

#include <cmath>
#include <fstream>
#include <set>

#include "features/symbols.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

// Each loop is named by its place in the source.
struct RemarkedLoops {
  std::set<std::string> vectorised;
  std::set<std::string> missed;
};
using LoopsByFunction = std::map<std::string, RemarkedLoops>;

// A function's remarks follow a heading such as ";; Function step (_Z4stepi, funcdef_no=3, ...)".
void read_gcc_remarks(std::istream& stream, LoopsByFunction& functions) {
  static const Pattern heading(R"(^;; Function .* \(\*?(\S+), funcdef_no=)");
  std::string function;
  for (std::string line; std::getline(stream, line);) {
    if (const auto symbol = heading.first_group(line)) function = source_name(*symbol);
    if (const size_t end = line.find(" optimized: loop vectorized"); end != std::string::npos)
      functions[function].vectorised.insert(line.substr(0, end));
    if (const size_t end = line.find(" missed: couldn't vectorize loop"); end != std::string::npos)
      functions[function].missed.insert(line.substr(0, end));
  }
}

// Each remark is a YAML document whose keys begin with Pass, Name, DebugLoc and Function.
void read_llvm_remarks(std::istream& stream, LoopsByFunction& functions) {
  std::string name;
  std::string place;
  for (std::string line; std::getline(stream, line);) {
    const Words words = split(line, " '\"");
    if (words.size() < 2) continue;
    if (line.starts_with("Name:")) {
      name = words[1];
      place.clear();
    } else if (!line.starts_with("Function:")) {
      place += join(words);
    } else if (name == "Vectorized") {
      functions[source_name(words[1])].vectorised.insert(place);
    } else if (matches_any(name, "MissedDetails VectorizationNotBeneficial")) {
      functions[source_name(words[1])].missed.insert(place);
    }
  }
}

}  // namespace

std::map<std::string, CodeFeatures> read_remarks(const fs::path& file) {
  LoopsByFunction functions;
  std::ifstream stream(file);
  (stream.peek() == '-' ? read_llvm_remarks : read_gcc_remarks)(stream, functions);
  std::map<std::string, CodeFeatures> described;
  for (const auto& [function, loops] : functions) {
    const auto vectorised = static_cast<double>(loops.vectorised.size());
    const auto missed = static_cast<double>(std::ranges::count_if(
        loops.missed, [&done = loops.vectorised](const std::string& loop) { return !done.contains(loop); }));
    described[function] = {{"log_remarked_vectorised", std::log2(1 + vectorised)},
                           {"log_remarked_missed", std::log2(1 + missed)}};
  }
  return described;
}

}  // namespace autobuild
