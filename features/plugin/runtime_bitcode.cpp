#include "features/plugin/runtime_bitcode.hpp"

asm(".pushsection .rodata\n"
    ".balign 8\n"
    "bitcode_begin: .incbin \"" AUTOBUILD_RUNTIME_BITCODE
    "\"\n"
    "bitcode_end:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char bitcode_begin[], bitcode_end[];

namespace autobuild {

std::string_view runtime_bitcode() { return {bitcode_begin, bitcode_end}; }

}  // namespace autobuild
