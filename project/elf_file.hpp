#pragma once

#include <elf.h>

#include <fstream>
#include <string>
#include <vector>

#include "support/paths.hpp"

namespace autobuild {

struct ElfSymbol {
  std::string name;
  Elf64_Sym entry;
};

// An executable or a shared library. Whatever a damaged one lacks is read as empty.
class ElfFile {
 public:
  explicit ElfFile(const fs::path& file);

  // False for any other kind of file.
  bool is_loadable() const { return header_.e_type == ET_EXEC || header_.e_type == ET_DYN; }
  // Empty unless it is a 64-bit file.
  const std::vector<Elf64_Shdr>& sections() const { return sections_; }
  // `table` is SHT_SYMTAB or SHT_DYNSYM.
  std::vector<ElfSymbol> symbols(Elf64_Word table);
  std::string code_of(const ElfSymbol& function);

 private:
  std::string bytes(uint64_t offset, uint64_t size);
  template <class Record>
  std::vector<Record> records(uint64_t offset, uint64_t count);

  std::ifstream stream_;
  uint64_t size_ = 0;
  Elf64_Ehdr header_{};
  std::vector<Elf64_Shdr> sections_;
};

}  // namespace autobuild
