find_program(LLVM_CONFIG NAMES llvm-config-${llvm_version} llvm-config NAMES_PER_DIR REQUIRED)
foreach(query version includedir bindir)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE found_${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(NOT found_version MATCHES "^${llvm_version}\\.")
  message(FATAL_ERROR "The pass plugin needs LLVM ${llvm_version}, but ${LLVM_CONFIG} is ${found_version}")
endif()
find_program(LLVM_CLANG clang PATHS ${found_bindir} NO_DEFAULT_PATH REQUIRED)

# A plugin links no LLVM library: the compiler that loads it has them all.
function(autobuild_plugin name runtime level)
  set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
  add_custom_command(OUTPUT ${bitcode} DEPENDS ${runtime} VERBATIM
    COMMAND ${LLVM_CLANG} ${level} -fPIC -Wall -Wextra -Werror -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${runtime} -o ${bitcode})
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  configure_file(bitcode.cpp.in ${embedded} @ONLY)
  set_source_files_properties(${embedded} PROPERTIES OBJECT_DEPENDS ${bitcode})
  autobuild_module(${name} ${embedded} ${ARGN})
  target_link_libraries(${name} PRIVATE plugin-runtime)
endfunction()

add_library(plugin-runtime OBJECT runtime.cpp)
set_target_properties(plugin-runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
autobuild_strict(plugin-runtime)
target_include_directories(plugin-runtime SYSTEM PUBLIC ${found_includedir})
target_compile_options(plugin-runtime PUBLIC -fno-rtti)

autobuild_plugin(autobuild-counting runtime.c -Os plugin.cpp description.cpp)
autobuild_plugin(autobuild-reuse reuse_runtime.c -O2 reuse_plugin.cpp)
