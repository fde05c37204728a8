#include "measure/profiling/function_samples.hpp"

#include <set>

#include "project/binaries/elf_file.hpp"

namespace autobuild {

std::vector<FunctionSymbol> functions_in(const fs::path& binary) {
  std::vector<FunctionSymbol> functions;
  std::string file;  // A symbol table names each source file before that file's static functions.
  for (const auto& [name, entry] : ElfFile(binary).symbols(SHT_SYMTAB)) {
    if (ELF64_ST_TYPE(entry.st_info) == STT_FILE) file = name;
    if (ELF64_ST_TYPE(entry.st_info) == STT_FUNC && entry.st_shndx != SHN_UNDEF)
      functions.push_back(
          {name, ELF64_ST_BIND(entry.st_info) == STB_LOCAL ? file : "", entry.st_value, entry.st_size});
  }
  return functions;
}

std::vector<SampledFunction> sampled_functions(const PcSamples& samples) {
  std::vector<SampledFunction> sampled;
  for (const auto& [binary, hits] : samples) {
    std::set<uint64_t> seen;  // One function may have several names.
    for (const FunctionSymbol& function : functions_in(binary)) {
      const Hits inside(hits.lower_bound(function.address),
                        hits.lower_bound(function.address + function.size));
      if (!inside.empty() && seen.insert(function.address).second)
        sampled.push_back({function, binary, inside});
    }
  }
  return sampled;
}

PcSamples own_samples(const PcSamples& samples, const Confinement& confinement, const Workspace& workspace) {
  PcSamples own;
  for (const auto& [binary, hits] : samples) {
    if (const fs::path file = confinement.our_path(binary); is_within(file, workspace.active_layer()))
      own[file] = hits;
  }
  return own;
}

std::vector<size_t> function_numbers(const SampledProcess& process, const Confinement& confinement,
                                     const Workspace& workspace) {
  // In a stripped binary, blocks of this size stand in for the functions.
  constexpr uint64_t block = 2048;
  std::vector<std::set<uint64_t>> starts(process.binaries.size(), {0});
  for (size_t binary = 0; binary < starts.size(); ++binary) {
    const fs::path file = confinement.our_path(process.binaries[binary]);
    if (!is_within(file, workspace.active_layer())) continue;
    for (const FunctionSymbol& function : functions_in(file)) starts[binary].insert(function.address);
    if (starts[binary].size() > 1) continue;
    for (const SampledProcess::Sample& sample : process.samples) {
      if (sample.binary == binary) starts[binary].insert(sample.address / block * block);
    }
  }
  std::map<std::pair<size_t, uint64_t>, size_t> known;
  std::vector<size_t> numbers;
  for (const auto& [seconds, binary, address] : process.samples) {
    const std::pair function(binary, *std::prev(starts[binary].upper_bound(address)));
    numbers.push_back(known.emplace(function, known.size()).first->second);
  }
  return numbers;
}

}  // namespace autobuild
