#include "compilers/wrapper/running/post_link.hpp"

#include <elf.h>

#include <cstring>
#include <fstream>

#include "compilers/wrapper/commands/archive.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

struct ProgramHeaders {
  uint64_t offset = 0;
  std::vector<Elf64_Phdr> all;
};

ProgramHeaders program_headers(const fs::path& executable) {
  Elf64_Ehdr header{};
  read_bytes(executable, 0, sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header);
  ProgramHeaders headers{header.e_phoff, std::vector<Elf64_Phdr>(header.e_phnum)};
  const size_t size = headers.all.size() * sizeof(Elf64_Phdr);
  read_bytes(executable, headers.offset, size).copy(reinterpret_cast<char*>(headers.all.data()), size);
  return headers;
}

// `strip` breaks an executable whose program headers BOLT has moved. BOLT leaves them in place if it may
// reuse the GNU_STACK header, which keeps the stack from being executable. So that header is restored here,
// in place of the first NOTE header, which no loader needs.
void restore_stack_header(const fs::path& original, const fs::path& result) {
  const std::vector<Elf64_Phdr> before = program_headers(original).all;
  const auto stack = std::ranges::find(before, PT_GNU_STACK, &Elf64_Phdr::p_type);
  const auto [offset, after] = program_headers(result);
  const auto note = std::ranges::find(after, PT_NOTE, &Elf64_Phdr::p_type);
  if (stack == before.end() || note == after.end()) return;
  std::fstream file(result, std::ios::in | std::ios::out | std::ios::binary);
  file.seekp(static_cast<std::streamoff>(offset + (note - after.begin()) * sizeof(Elf64_Phdr)));
  if (!file.write(reinterpret_cast<const char*>(&*stack), sizeof(Elf64_Phdr)).flush())
    throw Failure("cannot write " + result.string());
}

}  // namespace

std::string layout_profile_name(const fs::path& executable) {
  return executable.filename().string() + ".fdata";
}

int lay_out(const Recipe& recipe, const fs::path& executable) {
  const std::string profile = recipe.layout.folder / layout_profile_name(executable);
  const bool instruments = recipe.layout.mode == ProfileMode::generate;
  if (recipe.layout.mode == ProfileMode::none || (!instruments && !fs::exists(profile))) return 0;
  const fs::path result = executable.string() + ".bolt";
  Words command{recipe.bolt, executable, "-o", result};
  if (instruments) {
    append(command, {"-instrument", "-instrumentation-file=" + profile, "-instrumentation-file-append-pid"});
  } else {
    append(command, {"-data=" + profile, "-use-gnu-stack"});
    append(command, recipe.flags.bolt);
  }
  const int status = run_tool_quietly(command);
  if (status != 0) {
    fs::remove(executable);  // Otherwise the next make would take it as up to date.
    return status;
  }
  if (!instruments) restore_stack_header(executable, result);
  fs::rename(result, executable);
  return 0;
}

}  // namespace autobuild
