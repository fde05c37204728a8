# For libFuzzer, so only in a build by Clang with AUTOBUILD_FUZZ. `scripts/test --full` makes one.
if(NOT AUTOBUILD_FUZZ)
  return()
endif()
add_custom_target(fuzz)
foreach(name_and_length parsers:200 files:16000)
  string(REPLACE : ";" name_and_length ${name_and_length})
  list(POP_FRONT name_and_length name length)
  autobuild_test_program(fuzz-${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE predictor)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_target(run-fuzz-${name} USES_TERMINAL VERBATIM
    COMMAND fuzz-${name} -seed=1 -max_total_time=90 -max_len=${length} -verbosity=0 -print_final_stats=1
            ${name} ${PROJECT_SOURCE_DIR}/tests/formats)
  add_dependencies(fuzz run-fuzz-${name})
endforeach()
