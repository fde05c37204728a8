#include "compilers/wrapper/rewriting/instruction_sets.hpp"

#include <fstream>

namespace autobuild {

Words missing_instruction_sets(Words wanted) {
  std::ifstream description("/proc/cpuinfo");
  std::string line;
  while (std::getline(description, line)) {
    if (matches_any(line, "flags* Features*")) break;
  }
  const Words present = split(line);
  std::erase_if(wanted, [&](const std::string& set) { return is_among(set, present); });
  return wanted;
}

}  // namespace autobuild
