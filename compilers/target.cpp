#include "compilers/target.hpp"

#include <set>

namespace autobuild {
namespace {

// The extensions that a compiler uses unasked, or that libraries test for. The rest are for kernels.
constexpr std::string_view code_features =
    "avx* sse2 sse3 ssse3 sse4.1 sse4.2 sse4a fma fma4 xop bmi bmi2 tbm f16c popcnt lzcnt movbe adx aes vaes "
    "pclmul vpclmulqdq gfni sha cx16 evex512";

struct Target {
  std::string arch;
  std::string tune;
  std::set<std::string> features;
};

Target ask_gcc(const fs::path& compiler, const std::string& arch, const CompilerQuery& query) {
  Target target;
  for (const std::string& line :
       split(query({"env", "LC_ALL=C", compiler, "-Q", "--help=target", "-march=" + arch}), "\n")) {
    const Words words = split(line);
    if (words.size() != 2) continue;
    if (words[0] == "-march=") target.arch = words[1];
    if (words[0] == "-mtune=") target.tune = words[1];
    if (words[0].starts_with("-m") && words[1] == "[enabled]") target.features.insert(words[0].substr(2));
  }
  return target;
}

Target ask_clang(const fs::path& compiler, const std::string& arch, const CompilerQuery& query) {
  const std::string code =
      query({"sh", "-c", R"(echo 'void f(void) {}' | "$0" "$1" -xc -S -emit-llvm -o - -)", compiler,
             "-march=" + arch});
  const auto attribute = [&](const std::string& name) {
    const std::string opening = '"' + name + "\"=\"";
    if (!contains(code, opening)) return std::string();
    const size_t start = code.find(opening) + opening.size();
    return code.substr(start, code.find('"', start) - start);
  };
  Target target{.arch = attribute("target-cpu")};
  for (const std::string& feature : split(attribute("target-features"), ",")) {
    if (feature.starts_with('+')) target.features.insert(feature.substr(1));
  }
  return target;
}

}  // namespace

Words resolve_native_target(const Toolchain& toolchain, const CompilerQuery& query) {
  const auto ask = toolchain.family == Family::gcc ? ask_gcc : ask_clang;
  const Target native = ask(toolchain.compiler(Language::c), "native", query);
  if (native.arch.empty() || native.arch == "native") return {};
  const Target named = ask(toolchain.compiler(Language::c), native.arch, query);
  if (named.arch.empty()) return {};

  Words flags{"-march=" + native.arch};
  if (native.tune != named.tune) flags.push_back("-mtune=" + native.tune);
  const auto add_difference = [&](const Target& with, const Target& without, const std::string& prefix) {
    for (const std::string& feature : with.features) {
      if (!without.features.contains(feature) && matches_any(feature, code_features))
        flags.push_back(prefix + feature);
    }
  };
  add_difference(native, named, "-m");
  add_difference(named, native, "-mno-");
  return flags;
}

Words target_for_flang(const Words& target) {
  Words flags;
  for (const std::string& flag : target) {
    if (contains(flag, "=")) {
      flags.push_back(flag);
    } else {
      const std::string feature = flag.starts_with("-mno-") ? "-" + flag.substr(5) : "+" + flag.substr(2);
      append(flags, {"-Xflang", "-target-feature", "-Xflang", feature});
    }
  }
  return flags;
}

}  // namespace autobuild
