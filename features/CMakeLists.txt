autobuild_library(features compilers project profiler)

set(llvm_version 19)
target_compile_definitions(features PRIVATE AUTOBUILD_LLVM_VERSION=${llvm_version})
add_subdirectory(plugin)
