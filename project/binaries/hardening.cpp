#include "project/binaries/hardening.hpp"

#include "project/binaries/elf_file.hpp"

namespace autobuild {
namespace {

// The note is four words of header and name, and then properties: a type, a size and a value padded to 8
// bytes.
void add_properties(const std::vector<uint32_t>& note, Hardening& hardening) {
  for (size_t at = 4; at + 2 < note.size(); at += 2 + (note[at + 1] + 7UL) / 8 * 2) {
    const bool arm = note[at] == GNU_PROPERTY_AARCH64_FEATURE_1_AND;
    if (!arm && note[at] != GNU_PROPERTY_X86_FEATURE_1_AND) continue;
    if ((note[at + 2] & 1U) != 0) hardening.insert(arm ? "branch targets (BTI)" : "branch tracking (CET)");
    if ((note[at + 2] & 2U) != 0) hardening.insert(arm ? "signed returns (PAC)" : "the shadow stack (CET)");
  }
}

bool binds_now(const Elf64_Dyn& entry) {
  return entry.d_tag == DT_BIND_NOW || (entry.d_tag == DT_FLAGS && (entry.d_un.d_val & DF_BIND_NOW) != 0) ||
         (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_NOW) != 0);
}

}  // namespace

Hardening hardening_of(const fs::path& binary) {
  ElfFile file(binary);
  Hardening hardening;
  if (file.is_position_independent()) hardening.insert(position_independence);
  for (const Elf64_Phdr& segment : file.segments()) {
    if (segment.p_type == PT_GNU_RELRO) hardening.insert("read-only relocations (RELRO)");
    if (segment.p_type == PT_GNU_STACK && (segment.p_flags & PF_X) == 0)
      hardening.insert("a stack that cannot be executed");
    if (segment.p_type == PT_GNU_PROPERTY) add_properties(file.content_of<uint32_t>(segment), hardening);
    if (segment.p_type != PT_DYNAMIC) continue;
    for (const Elf64_Dyn& entry : file.content_of<Elf64_Dyn>(segment)) {
      if (binds_now(entry)) hardening.insert(immediate_binding);
    }
  }
  return hardening;
}

}  // namespace autobuild
