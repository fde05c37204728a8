#include "project/binaries/binary_identity.hpp"

#include "project/binaries/elf_file.hpp"
#include "support/files/hash.hpp"

namespace autobuild {

std::optional<std::string> binary_identity(const fs::path& file) {
  const ElfFile binary(file);
  if (!binary.is_loadable()) return std::nullopt;
  Hasher hasher;
  if (binary.sections().empty()) return hasher.add_file(file).digest();
  for (const Elf64_Shdr& section : binary.sections()) {
    if ((section.sh_flags & SHF_ALLOC) == 0 || section.sh_type == SHT_NOTE || section.sh_type == SHT_NOBITS)
      continue;
    hasher.add_field(std::to_string(section.sh_addr)).add_file(file, section.sh_offset, section.sh_size);
  }
  return hasher.digest();
}

}  // namespace autobuild
