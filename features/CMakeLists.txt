autobuild_library(features USES compilers project profiler sparse)

set(llvm_version 19)
target_compile_definitions(features PRIVATE AUTOBUILD_LLVM_VERSION=${llvm_version})
if(AUTOBUILD_TUNER)
  set(autobuild_component tuner)
  add_subdirectory(plugin)
endif()
