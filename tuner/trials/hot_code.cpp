#include "tuner/trials/hot_code.hpp"

#include <cstring>

#include "features/symbols.hpp"
#include "project/binaries/elf_file.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

// Sets to zero the x86 displacements that lead to other functions and to data. The code is not decoded, so a
// few other bytes may be mistaken for a displacement.
std::string without_distances(std::string code, const Elf64_Sym& function, uint64_t image_end) {
  for (size_t at = 1; at + sizeof(int32_t) <= code.size(); ++at) {
    const auto before = static_cast<unsigned char>(code[at - 1]);
    const bool jumps =
        before == 0xE8 || before == 0xE9 || (at > 1 && code[at - 2] == 0x0F && (before & 0xF0U) == 0x80);
    const bool reads = (before & 0xC7U) == 0x05;
    int32_t distance = 0;
    std::memcpy(&distance, &code[at], sizeof distance);
    const uint64_t offset = at + sizeof distance + static_cast<uint64_t>(distance);
    if (!(jumps || reads) || offset < function.st_size || function.st_value + offset > image_end) continue;
    std::memset(&code[at], 0, sizeof distance);
    at += sizeof distance - 1;
  }
  return code;
}

}  // namespace

std::set<std::string> hot_function_names(const std::vector<HotFunction>& functions) {
  std::set<std::string> names;
  double covered = 0;
  for (auto function = functions.begin(); function != functions.end() && covered < 0.999; ++function) {
    names.insert(function->name);
    covered += function->share;
  }
  return names;
}

std::string hot_code_identity(const std::vector<fs::path>& binaries, const std::set<std::string>& names) {
  if (names.empty()) return "";
  std::map<std::string, std::multiset<std::string>> found;
  for (const fs::path& path : binaries) {
    ElfFile binary(path);
    uint64_t image_end = 0;
    for (const Elf64_Shdr& section : binary.sections())
      image_end = std::max(image_end, section.sh_addr + section.sh_size);
    for (const ElfSymbol& symbol : binary.symbols(SHT_SYMTAB)) {
      if (ELF64_ST_TYPE(symbol.entry.st_info) != STT_FUNC || symbol.entry.st_size == 0) continue;
      // Compilers name a function's copies and parts after it: solve.constprop.0, solve.cold.
      const std::string name = demangle(symbol.name.substr(0, symbol.name.find('.')));
      if (names.contains(name))
        found[name].insert(hash_of(without_distances(binary.code_of(symbol), symbol.entry, image_end)));
    }
  }
  Hasher identity;
  for (const auto& [name, parts] : found) identity.add_field(name).add_field(join(parts));
  return found.size() == names.size() ? identity.digest() : "";
}

}  // namespace autobuild
