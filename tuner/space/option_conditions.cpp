#include "tuner/space/option_conditions.hpp"

#include <cmath>

#include "features/symbols.hpp"
#include "project/binaries/elf_file.hpp"

namespace autobuild {
namespace {

constexpr size_t most_hot_files = 6;
constexpr double least_share = 0.02;

void add_program_conditions(const Features& features, OptionConditions& conditions) {
  const auto above = [&](const std::string& name, double least) {
    const auto found = features.values.find(name);
    return found == features.values.end() ||
           found->second > (contains(name, ".log_") ? std::log2(1 + least) : least);
  };
  // Calls and the like are counted per thousand instructions.
  for (const auto& [condition, holds] :
       {std::pair("calls", above("llvm.log_calls", 0.3)),
        {"nests", above("llvm.loop_depth", 1.4)},
        {"floats", above("llvm.float_share", 0.005)},
        {"switches", above("llvm.log_switches", 1) || above("llvm.log_hot_code", 1000)},
        {"library-calls", above("llvm.log_library_calls", 0.2)},
        {"allocates", above("llvm.log_allocations", 0.01) || above("llvm.log_library_calls", 5)},
        {"much-memory", above("kernel.log_peak_mib", 5) ||
                            (above("kernel.log_peak_mib", 3.5) && above("kernel.log_faults_per_ms", 20))},
        {"much-code", above("llvm.log_hot_code", 1000)}}) {
    if (holds) conditions.insert(condition);
  }
}

void add_binary_conditions(const fs::path& binary, OptionConditions& conditions) {
  static const Pattern blas("^(cblas_|[sdcz](gemm|gemv|axpy|dot|trsm|syrk|getrf|gesv|potrf|syev)_$)");
  if (contains(binary.filename().string(), ".so")) conditions.insert("shared-library");
  for (const auto& [name, entry] : ElfFile(binary).symbols(SHT_DYNSYM)) {
    if (entry.st_shndx != SHN_UNDEF) continue;
    if (is_math_function(name) || name.starts_with("sqrt")) conditions.insert("maths");
    if (blas.found_in(name)) conditions.insert("blas");
    // A static executable would fail at these, perhaps only on another input.
    if (matches_any(name, "dlopen getaddrinfo gethostby* getpw* getgr* iconv_open MPI_* mpi_*"))
      conditions.insert("loads-code");
  }
}

}  // namespace

OptionConditions conditions_of(const PreparedProject& project, const Processor& processor,
                               const Profile& profile) {
  const Settings& settings = project.settings;
  OptionConditions conditions = processor.isa;
  if (settings.target.starts_with("x86-64") && settings.target != "x86-64-v4")
    std::erase_if(conditions, [&](const std::string& set) {
      return set.starts_with(settings.target == "x86-64-v3" ? "avx512" : "avx");
    });
  conditions.insert(processor.vendor);
  if (settings.verify.allows_rounding()) conditions.insert("tolerance");
  if (units_of(project.builder->baseline_steps()).size() > 1) conditions.insert("several-files");
  add_program_conditions(profile.features, conditions);
  for (const std::string& binary : project.builder->baseline_binaries())
    add_binary_conditions(project.workspace->tree_of(baseline_slot) / binary, conditions);
  return conditions;
}

OptionConditions program_conditions_behind(const Configuration& configuration) {
  OptionConditions all;
  add_program_conditions({}, all);
  OptionConditions needed;
  for (const auto& [option, value, file] : configuration.choices()) {
    const OptionRow* row = find_row(option, value);
    for (const std::string& need : split(row != nullptr ? row->needs : "", " |")) {
      if (need.starts_with('+') && all.contains(need.substr(1))) needed.insert(need.substr(1));
    }
  }
  return needed;
}

HotFiles hot_files_of(const std::vector<BuildStep>& steps, const fs::path& tree, const Profile& profile) {
  const Words sources = separate_sources(steps, tree);
  std::map<std::string, double> shares;
  std::multimap<double, std::string, std::greater<>> hottest;
  for (const auto& [source, share] : profile.hot_sources.shares) {
    const std::string name = source.lexically_relative(tree);
    if (share >= least_share && is_among(name, sources)) hottest.emplace(share, name);
  }
  // If the run is too short for PC samples, the counts of executed instructions stand in for them.
  if (profile.hot_sources.shares.empty()) {
    for (const HotFunction& function : profile.functions) shares[function.file] += function.share;
  }
  for (const auto& [file, share] : shares) {
    // The profile names a file as the compiler was given it, relative to whichever folder the compiler ran
    // in.
    const std::string ending = "/" + replace_all(fs::path(file).lexically_normal(), "../", "");
    const auto matches = [&](const std::string& source) { return ("/" + source).ends_with(ending); };
    if (share >= least_share && std::ranges::count_if(sources, matches) == 1)
      hottest.emplace(share, *std::ranges::find_if(sources, matches));
  }
  HotFiles hot;
  for (const auto& [share, source] : hottest) {
    if (hot.size() < most_hot_files) hot[source] += share;
  }
  // If one file of a small project does all the work, its flags may as well be those of the whole project.
  return hot.size() > 1 || sources.size() > 8 ? hot : HotFiles();
}

}  // namespace autobuild
