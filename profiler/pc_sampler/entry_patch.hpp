#pragma once

// To count the calls to a function, its first instructions are replaced by a jump to a stub. The stub adds
// one to a counter, runs a copy of those instructions, and jumps back. This file makes that x86-64 machine
// code. It declines a function that begins with an instruction which cannot be copied.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace autobuild {

inline constexpr size_t jump_size = 5;
// No stub is longer than this.
inline constexpr size_t stub_size = 64;

// A jump at the address `from`. The two addresses must be less than 2 GiB apart.
std::string jump_code(uint64_t from, uint64_t to);

// A stub at the address `stub` for the function whose whole `code` lies at `function`.
std::optional<std::string> entry_stub(std::string_view code, uint64_t function, uint64_t stub,
                                      uint64_t counter);

// A stub that counts and then jumps to `target`, wherever that is.
std::string forwarding_stub(uint64_t target, uint64_t counter);

}  // namespace autobuild
