#include "compilers/wrapper/rewriting/remark_flags.hpp"

#include "compilers/wrapper/vocabulary.hpp"

namespace autobuild {

Words remark_flags(const CommandLine& line, Family family, const fs::path& folder) {
  if (folder.empty() || !line.makes_code() || line.sources.size() != 1 || line.has(vocabulary::asks_for_lto))
    return {};
  const std::string source = fs::absolute(line.sources[0].path).lexically_normal();
  const std::string file = folder / std::to_string(std::hash<std::string>()(source));
  if (family == Family::gcc) return {"-fdump-tree-vect-optimized-missed=" + file};
  if (family != Family::clang) return {};
  return {"-foptimization-record-file=" + file, "-foptimization-record-passes=loop-vectorize"};
}

}  // namespace autobuild
