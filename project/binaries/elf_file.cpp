#include "project/binaries/elf_file.hpp"

namespace autobuild {

std::string ElfFile::bytes(uint64_t offset, uint64_t size) {
  if (offset > size_ || size > size_ - offset) return "";
  std::string text(size, '\0');
  stream_.seekg(static_cast<std::streamoff>(offset)).read(text.data(), static_cast<std::streamsize>(size));
  return text;
}

ElfFile::ElfFile(const fs::path& file) : stream_(file, std::ios::binary) {
  if (stream_) size_ = fs::file_size(file);
  if (bytes(0, SELFMAG) != ELFMAG || size_ < sizeof header_) return;
  header_ = records<Elf64_Ehdr>(0, 1).front();
  if (header_.e_ident[EI_CLASS] == ELFCLASS64)
    sections_ = records<Elf64_Shdr>(header_.e_shoff, header_.e_shnum);
}

std::vector<Elf64_Phdr> ElfFile::segments() {
  if (header_.e_ident[EI_CLASS] != ELFCLASS64) return {};
  return records<Elf64_Phdr>(header_.e_phoff, header_.e_phnum);
}

std::vector<ElfSymbol> ElfFile::symbols(Elf64_Word table) {
  std::vector<ElfSymbol> all;
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_type != table || section.sh_link >= sections_.size()) continue;
    const std::string names = bytes(sections_[section.sh_link].sh_offset, sections_[section.sh_link].sh_size);
    for (const Elf64_Sym& entry :
         records<Elf64_Sym>(section.sh_offset, section.sh_size / sizeof(Elf64_Sym))) {
      if (entry.st_name < names.size()) all.push_back({names.c_str() + entry.st_name, entry});
    }
  }
  return all;
}

std::string ElfFile::code_of(const ElfSymbol& function) {
  if (function.entry.st_shndx >= sections_.size()) return "";
  const Elf64_Shdr& section = sections_[function.entry.st_shndx];
  return bytes(section.sh_offset + function.entry.st_value - section.sh_addr, function.entry.st_size);
}

}  // namespace autobuild
