#pragma once

#include <elf.h>

#include <cstring>
#include <fstream>
#include <string>
#include <vector>

#include "support/files/paths.hpp"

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
  bool is_position_independent() const { return header_.e_type == ET_DYN; }
  // Empty unless it is a 64-bit file.
  std::vector<Elf64_Phdr> segments();
  template <class Record>
  std::vector<Record> content_of(const Elf64_Phdr& segment) {
    return records<Record>(segment.p_offset, segment.p_filesz / sizeof(Record));
  }
  const std::vector<Elf64_Shdr>& sections() const { return sections_; }
  // `table` is SHT_SYMTAB or SHT_DYNSYM.
  std::vector<ElfSymbol> symbols(Elf64_Word table);
  std::string code_of(const ElfSymbol& function);

 private:
  std::string bytes(uint64_t offset, uint64_t size);
  template <class Record>
  std::vector<Record> records(uint64_t offset, uint64_t count) {
    const std::string text = bytes(offset, count * sizeof(Record));
    std::vector<Record> all(text.size() / sizeof(Record));
    if (!all.empty()) std::memcpy(all.data(), text.data(), text.size());
    return all;
  }

  std::ifstream stream_;
  uint64_t size_ = 0;
  Elf64_Ehdr header_{};
  std::vector<Elf64_Shdr> sections_;
};

}  // namespace autobuild
