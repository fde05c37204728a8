#include "profiler/pc_sampler/preload/loaded_binary.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

namespace autobuild {

RawBinary extent_of(const dl_phdr_info& binary) {
  RawBinary extent{binary.dlpi_addr, UINT64_MAX, 0};
  for (const Elf64_Phdr& segment : std::span(binary.dlpi_phdr, binary.dlpi_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    extent.start = std::min(extent.start, extent.base + segment.p_vaddr);
    extent.end = std::max(extent.end, extent.base + segment.p_vaddr + segment.p_memsz);
  }
  return extent;
}

const char* path_of(const dl_phdr_info& binary, char* buffer) {
  const char* name = *binary.dlpi_name != '\0' ? binary.dlpi_name : "/proc/self/exe";
  return realpath(name, buffer) != nullptr ? buffer : name;
}

LoadedBinary::LoadedBinary(const RawBinary& extent, const char* path) : extent_(extent) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  const auto size = static_cast<size_t>(lseek(descriptor, 0, SEEK_END));
  const void* content = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (content == MAP_FAILED) return;
  file_ = static_cast<const char*>(content);
  const auto* header = static_cast<const Elf64_Ehdr*>(content);
  if (header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) <= size)
    sections_ = {reinterpret_cast<const Elf64_Shdr*>(file_ + header->e_shoff), header->e_shnum};
}

std::vector<LoadedBinary> LoadedBinary::within(const std::string& tree) {
  struct Search {
    std::string prefix;
    std::vector<LoadedBinary> found;
  } search{tree + "/", {}};
  dl_iterate_phdr(
      [](dl_phdr_info* binary, size_t /*size*/, void* data) {
        auto& [prefix, found] = *static_cast<Search*>(data);
        std::array<char, PATH_MAX> buffer{};
        if (const char* path = path_of(*binary, buffer.data()); std::string_view(path).starts_with(prefix))
          found.push_back({extent_of(*binary), path});
        return 0;
      },
      &search);
  return search.found;
}

std::vector<LoadedBinary::Function> LoadedBinary::functions() const {
  std::vector<Function> functions;
  for (const Elf64_Shdr& table : sections_) {
    if (table.sh_type != SHT_SYMTAB) continue;
    for (const Elf64_Sym& symbol : content_of<Elf64_Sym>(table)) {
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
        functions.push_back({name_of(symbol, table), extent_.base + symbol.st_value, symbol.st_size});
    }
  }
  return functions;
}

std::vector<LoadedBinary::Function> LoadedBinary::imports() const {
  std::vector<Function> imports;
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_type != SHT_RELA) continue;
    const Elf64_Shdr& table = sections_[section.sh_link];
    for (const Elf64_Rela& relocation : content_of<Elf64_Rela>(section)) {
      // The program never reads this kind of entry as a function's address, so it cannot notice a change.
      if (ELF64_R_TYPE(relocation.r_info) != R_X86_64_JUMP_SLOT) continue;
      const Elf64_Sym& symbol = content_of<Elf64_Sym>(table)[ELF64_R_SYM(relocation.r_info)];
      imports.push_back({name_of(symbol, table), extent_.base + relocation.r_offset, 0});
    }
  }
  return imports;
}

}  // namespace autobuild
