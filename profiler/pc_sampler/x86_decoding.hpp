#pragma once

// Finds the length of an x86-64 instruction that can be copied to another address.

#include <optional>
#include <string_view>

namespace autobuild {

inline constexpr size_t longest_instruction = 15;

struct Instruction {
  size_t size = 0;
  size_t relative_at = 0;  // The place of a 32-bit distance from the instruction's end, or 0 if it has none.
};

// Decodes the instruction that `code` begins with. At least `longest_instruction` bytes must be readable.
// Returns nothing for a call, a return, a jump other than a long conditional one, and any rare instruction.
std::optional<Instruction> decode_instruction(std::string_view code);

}  // namespace autobuild
