#include "profiler/pc_sampler/x86_decoding.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace autobuild {
namespace {

unsigned opcode_at(std::string_view code, size_t at) { return static_cast<unsigned char>(code[at]); }

bool is_in(unsigned opcode, std::initializer_list<std::pair<unsigned, unsigned>> ranges) {
  return std::ranges::any_of(
      ranges, [&](const auto& range) { return opcode >= range.first && opcode <= range.second; });
}

// An instruction whose ModRM byte is at `at`, and which ends in an immediate of this size.
Instruction with_operands(std::string_view code, size_t at, size_t immediate) {
  const unsigned mode = opcode_at(code, at) >> 6U;
  const unsigned base = opcode_at(code, at) & 7U;
  if (mode == 0 && base == 5) return {at + 5 + immediate, at + 1};
  const bool indexed = mode != 3 && base == 4;
  const bool far = mode == 2 || (mode == 0 && indexed && (opcode_at(code, at + 1) & 7U) == 5);
  return {at + (indexed ? 2 : 1) + (far ? 4 : mode == 1 ? 1 : 0) + immediate};
}

// An opcode at `at`, in the map that 0F (1), 0F 38 (2) or 0F 3A (3) selects.
std::optional<Instruction> decode_in_map(std::string_view code, size_t at, unsigned map) {
  const unsigned opcode = opcode_at(code, at);
  if (map == 2 || map == 3) return with_operands(code, at + 1, map == 3 ? 1 : 0);
  if (map != 1) return std::nullopt;
  if (is_in(opcode, {{0x70, 0x73}, {0xBA, 0xBA}, {0xC2, 0xC2}, {0xC4, 0xC6}}))
    return with_operands(code, at + 1, 1);
  if (is_in(opcode, {{0x10, 0x18},
                     {0x1E, 0x1F},
                     {0x28, 0x2F},
                     {0x40, 0x76},
                     {0x7E, 0x7F},
                     {0x90, 0x9F},
                     {0xAF, 0xAF},
                     {0xB6, 0xB8},
                     {0xBC, 0xBF},
                     {0xD1, 0xFE}}))
    return with_operands(code, at + 1, 0);
  return std::nullopt;
}

// An opcode of one byte at `at`. `word` is the size of a full immediate, and `constant` that in a move to a
// register.
std::optional<Instruction> decode_plain(std::string_view code, size_t at, size_t word, size_t constant) {
  const unsigned opcode = opcode_at(code, at);
  const unsigned operation = opcode_at(code, at + 1) >> 3U & 7U;
  // These rows hold the eight arithmetic operations, each in six forms.
  if (const unsigned form = opcode & 7U; opcode < 0x40 && form < 6)
    return form < 4 ? with_operands(code, at + 1, 0) : Instruction{at + 1 + (form == 4 ? 1 : word)};
  if (is_in(opcode, {{0x50, 0x5F}, {0x90, 0x90}, {0x98, 0x99}})) return Instruction{at + 1};
  if (is_in(opcode, {{0xA8, 0xA8}, {0xB0, 0xB7}})) return Instruction{at + 2};
  if (is_in(opcode, {{0xB8, 0xBF}})) return Instruction{at + 1 + constant};
  if (is_in(opcode, {{0x63, 0x63}, {0x84, 0x8B}, {0x8D, 0x8D}, {0xD0, 0xD3}}))
    return with_operands(code, at + 1, 0);
  if (is_in(opcode, {{0x6B, 0x6B}, {0x80, 0x80}, {0x83, 0x83}, {0xC0, 0xC1}}))
    return with_operands(code, at + 1, 1);
  if (opcode == 0x69 || opcode == 0x81) return with_operands(code, at + 1, word);
  // In these, the ModRM byte chooses the operation: a move or a test of a constant, a negation, or a step by
  // one.
  if (is_in(opcode, {{0xC6, 0xC7}, {0xF6, 0xF7}}) && operation == 0)
    return with_operands(code, at + 1, opcode % 2 == 0 ? 1 : word);
  if ((is_in(opcode, {{0xF6, 0xF7}}) && is_in(operation, {{2, 5}})) || (opcode == 0xFF && operation < 2))
    return with_operands(code, at + 1, 0);
  return std::nullopt;
}

}  // namespace

std::optional<Instruction> decode_instruction(std::string_view code) {
  const unsigned first = opcode_at(code, 0);
  if (first == 0x0F && is_in(opcode_at(code, 1), {{0x80, 0x8F}})) return Instruction{6, 2};
  // The prefixes of AVX and AVX-512.
  if (first == 0xC5) return decode_in_map(code, 2, 1);
  if (first == 0xC4) return decode_in_map(code, 3, opcode_at(code, 1) & 0x1FU);
  if (first == 0x62) return decode_in_map(code, 4, opcode_at(code, 1) & 0x07U);

  size_t at = is_in(first, {{0x64, 0x64}, {0x66, 0x66}, {0xF2, 0xF3}}) ? 1 : 0;
  const bool wide = is_in(opcode_at(code, at), {{0x48, 0x4F}});
  if (is_in(opcode_at(code, at), {{0x40, 0x4F}})) ++at;
  const size_t word = first == 0x66 && !wide ? 2 : 4;
  if (opcode_at(code, at) != 0x0F) return decode_plain(code, at, word, wide ? 8 : word);
  const unsigned second = opcode_at(code, at + 1);
  if (second == 0x38 || second == 0x3A) return decode_in_map(code, at + 2, second == 0x38 ? 2 : 3);
  return decode_in_map(code, at + 1, 1);
}

}  // namespace autobuild
