#pragma once

#include <string_view>

namespace autobuild {

// runtime.c, as LLVM bitcode.
std::string_view runtime_bitcode();

}  // namespace autobuild
