#include "profiler/pc_sampler/entry_patch.hpp"

#include <cstring>

#include "profiler/pc_sampler/x86_decoding.hpp"

namespace autobuild {
namespace {

template <class Number>
std::string bytes_of(Number number) {
  std::string bytes(sizeof number, '\0');
  std::memcpy(bytes.data(), &number, sizeof number);
  return bytes;
}

template <class Number>
int64_t number_at(std::string_view code, size_t at) {
  Number number = 0;
  std::memcpy(&number, &code[at], sizeof number);
  return number;
}

unsigned byte_at(std::string_view code, size_t at) { return static_cast<unsigned char>(code[at]); }

// push rax; mov rax, COUNTER; lock inc qword [rax]; pop rax. No function expects anything of the flags.
std::string counting_code(uint64_t counter) {
  return "\x50\x48\xB8" + bytes_of(counter) + "\xF0\x48\xFF" + '\0' + '\x58';
}

// Whether any bytes of the function could be a jump to one of its first `size` bytes.
bool may_jump_into_start(std::string_view code, size_t size) {
  const auto lands = [&](size_t end, int64_t distance) { return end + static_cast<size_t>(distance) < size; };
  for (size_t at = 0; at + 2 <= code.size(); ++at) {
    const unsigned opcode = byte_at(code, at);
    if ((opcode == 0xEB || (opcode & 0xF0U) == 0x70) && lands(at + 2, number_at<int8_t>(code, at + 1)))
      return true;
    const bool is_long = opcode == 0xE9 || (at > 0 && code[at - 1] == 0x0F && (opcode & 0xF0U) == 0x80);
    if (is_long && at + 5 <= code.size() && lands(at + 5, number_at<int32_t>(code, at + 1))) return true;
  }
  return false;
}

}  // namespace

std::string jump_code(uint64_t from, uint64_t to) {
  return "\xE9" + bytes_of(static_cast<uint32_t>(to - from - jump_size));
}

std::optional<std::string> entry_stub(std::string_view code, uint64_t function, uint64_t stub,
                                      uint64_t counter) {
  if (code.size() < jump_size + longest_instruction) return std::nullopt;
  std::string result = counting_code(counter);
  // The distance from the end of an instruction of this size, if it is added next, to a place in the
  // function.
  const auto distance_to = [&](int64_t offset, size_t size) {
    return bytes_of(
        static_cast<uint32_t>(function + static_cast<uint64_t>(offset) - stub - result.size() - size));
  };
  size_t at = 0;
  while (at < jump_size) {
    if (const unsigned opcode = byte_at(code, at); (opcode & 0xF0U) == 0x70) {
      at += 2;
      result += std::string{'\x0F', static_cast<char>(opcode + 0x10)} +
                distance_to(static_cast<int64_t>(at) + number_at<int8_t>(code, at - 1), 6);
      continue;
    }
    const std::optional<Instruction> next = decode_instruction(code.substr(at));
    if (!next) return std::nullopt;
    std::string copy(code.substr(at, next->size));
    at += next->size;
    if (const size_t place = next->relative_at; place != 0)
      copy.replace(place, 4,
                   distance_to(static_cast<int64_t>(at) + number_at<int32_t>(copy, place), copy.size()));
    result += copy;
  }
  if (may_jump_into_start(code, at)) return std::nullopt;
  return result + jump_code(stub + result.size(), function + at);
}

std::string forwarding_stub(uint64_t target, uint64_t counter) {
  // jmp [rip + 0], and then the address that it reads.
  return counting_code(counter) + "\xFF\x25" + bytes_of(uint32_t{0}) + bytes_of(target);
}

}  // namespace autobuild
