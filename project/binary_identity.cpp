#include "project/binary_identity.hpp"

#include <elf.h>

#include <cstring>
#include <fstream>

#include "support/hash.hpp"

namespace autobuild {
namespace {

template <class Record>
bool read_at(std::ifstream& stream, uint64_t offset, Record& record) {
  return stream.seekg(static_cast<std::streamoff>(offset))
      .read(reinterpret_cast<char*>(&record), sizeof record)
      .good();
}

}  // namespace

std::optional<std::string> binary_identity(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  Elf64_Ehdr header{};
  if (!read_at(stream, 0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return std::nullopt;
  if (header.e_type != ET_EXEC && header.e_type != ET_DYN) return std::nullopt;
  Hasher hasher;
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_shnum == 0) return hasher.add_file(file).digest();
  Elf64_Shdr section{};
  for (uint64_t index = 0;
       index < header.e_shnum && read_at(stream, header.e_shoff + index * sizeof section, section); ++index) {
    if ((section.sh_flags & SHF_ALLOC) == 0 || section.sh_type == SHT_NOTE || section.sh_type == SHT_NOBITS)
      continue;
    hasher.add_field(std::to_string(section.sh_addr)).add_file(file, section.sh_offset, section.sh_size);
  }
  return hasher.digest();
}

}  // namespace autobuild
