find_program(LLVM_CONFIG NAMES llvm-config-${llvm_version} llvm-config REQUIRED)
foreach(query version includedir bindir)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE found_${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(NOT found_version MATCHES "^${llvm_version}\\.")
  message(FATAL_ERROR "The pass plugin needs LLVM ${llvm_version}, but ${LLVM_CONFIG} is ${found_version}")
endif()
find_program(LLVM_CLANG clang PATHS ${found_bindir} NO_DEFAULT_PATH REQUIRED)

set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/runtime.bc)
add_custom_command(OUTPUT ${bitcode} DEPENDS runtime.c VERBATIM
  COMMAND ${LLVM_CLANG} -Os -fPIC -Wall -Wextra -Werror -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/runtime.c -o ${bitcode})
set_source_files_properties(runtime_bitcode.cpp PROPERTIES
  OBJECT_DEPENDS ${bitcode} COMPILE_DEFINITIONS AUTOBUILD_RUNTIME_BITCODE="${bitcode}")

# It links no LLVM library: the compiler that loads it has them all.
autobuild_module(autobuild-counting plugin.cpp description.cpp runtime_bitcode.cpp)
target_include_directories(autobuild-counting SYSTEM PRIVATE ${found_includedir})
target_compile_options(autobuild-counting PRIVATE -fno-rtti)
