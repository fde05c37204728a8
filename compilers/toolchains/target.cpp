#include "compilers/toolchains/target.hpp"

#include <set>

namespace autobuild {
namespace {

// The instruction set extensions that a compiler uses by itself, or that libraries test for. The others
// matter only to the operating system.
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

// Intel's compiler prints no IR. Its driver names the processor, and its macros the extensions.
Target ask_intel(const fs::path& compiler, const std::string& arch, const CompilerQuery& query) {
  const Words words = split(query({compiler, "-march=" + arch, "-###", "-xc", "-c", "/dev/null"}), " \n\"");
  const auto name = std::ranges::find(words, "-target-cpu");
  Target target{.arch = words.end() - name > 1 ? name[1] : ""};
  for (const std::string& macro :
       split(query({compiler, "-march=" + arch, "-dM", "-E", "-xc", "/dev/null"}))) {
    if (macro.starts_with("__")) target.features.insert(lowercase(join(split(macro, "_"), ".")));
  }
  return target;
}

auto way_to_ask(Family family) {
  return family == Family::gcc ? ask_gcc : family == Family::intel ? ask_intel : ask_clang;
}

// On AArch64 one flag names the processor and its extensions, and the driver shows what it passes on.
Words ask_for_arm(const Toolchain& toolchain, const CompilerQuery& query) {
  const Words words = split(
      query({toolchain.compiler(Language::c), "-mcpu=native", "-###", "-xc", "-c", "/dev/null"}), " \n\"'");
  std::string flag;
  std::string lacking;
  for (size_t at = 1; at < words.size(); ++at) {
    if (matches_any(words[at], "-mcpu=* -march=*") && !words[at].ends_with("native")) flag = words[at];
    if (words[at - 1] == "-target-cpu") flag = "-mcpu=" + words[at];
    if (words[at - 1] == "-target-feature" && matches_any(words[at], "-sve -sve2"))
      lacking += "+no" + words[at].substr(1);
  }
  return flag.empty() ? Words() : Words{flag + lacking};
}

Words ask_nvhpc(const Toolchain& toolchain, const CompilerQuery& query) {
  const Words words = split(query({toolchain.compiler(Language::c), "--version"}));
  const auto flag = std::ranges::find(words, "-tp");
  return words.end() - flag > 1 ? Words{"-tp=" + flag[1]} : Words();
}

}  // namespace

Words named_target(Family family, const std::string& name) {
  if (family == Family::nvhpc) return {"-tp=" + name};
  return {(matches_any(name, "neoverse-* cortex-* ampere* a64fx grace") ? "-mcpu=" : "-march=") + name};
}

Words resolve_native_target(const Toolchain& toolchain, bool arm, const CompilerQuery& query) {
  if (toolchain.family == Family::nvhpc) return ask_nvhpc(toolchain, query);
  if (arm) return ask_for_arm(toolchain, query);
  const auto ask = way_to_ask(toolchain.family);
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

Words extensions_beyond_native(const Toolchain& toolchain, const std::string& name,
                               const CompilerQuery& query) {
  const auto ask = way_to_ask(toolchain.family);
  const Target native = ask(toolchain.compiler(Language::c), "native", query);
  Words lacking;
  for (const std::string& feature : ask(toolchain.compiler(Language::c), name, query).features) {
    if (matches_any(feature, "avx avx2 avx512f fma bmi2") && !native.arch.empty() &&
        !native.features.contains(feature))
      lacking.push_back(feature);
  }
  return lacking;
}

Words target_for_fortran(Family family, const Words& target) {
  if (family != Family::clang && family != Family::intel) return target;
  Words flags;
  for (const std::string& flag : target) {
    if (contains(flag, "=")) {
      flags.push_back(flag);
    } else if (family == Family::clang) {
      const std::string feature = flag.starts_with("-mno-") ? "-" + flag.substr(5) : "+" + flag.substr(2);
      append(flags, {"-Xflang", "-target-feature", "-Xflang", feature});
    }
  }
  return flags;
}

}  // namespace autobuild
