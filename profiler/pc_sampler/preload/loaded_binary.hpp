#pragma once

// The binaries in this process.

#include <link.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "profiler/pc_sampler/sampler_protocol.hpp"

namespace autobuild {

template <class Type>
Type* at_address(uint64_t address) {
  return reinterpret_cast<Type*>(address);  // NOLINT(performance-no-int-to-ptr)
}

RawBinary extent_of(const dl_phdr_info& binary);

// Writes the binary's real path into a buffer of PATH_MAX bytes, and returns it. It does not allocate.
const char* path_of(const dl_phdr_info& binary, char* buffer);

// One of the project's own binaries, with its file mapped for reading.
class LoadedBinary {
 public:
  struct Function {
    std::string_view name;
    uint64_t address;  // For an imported function, that of the table entry through which it is called.
    uint64_t size;
  };

  // Those whose files lie below `tree`.
  static std::vector<LoadedBinary> within(const std::string& tree);

  bool holds(uint64_t address) const { return address >= extent_.start && address < extent_.end; }
  uint64_t start() const { return extent_.start; }
  std::vector<Function> functions() const;
  std::vector<Function> imports() const;

 private:
  LoadedBinary(const RawBinary& extent, const char* path);
  template <class Record>
  std::span<const Record> content_of(const Elf64_Shdr& section) const {
    return {reinterpret_cast<const Record*>(file_ + section.sh_offset), section.sh_size / sizeof(Record)};
  }
  std::string_view name_of(const Elf64_Sym& symbol, const Elf64_Shdr& table) const {
    return file_ + sections_[table.sh_link].sh_offset + symbol.st_name;
  }

  RawBinary extent_;
  const char* file_ = nullptr;
  std::span<const Elf64_Shdr> sections_;
};

}  // namespace autobuild
