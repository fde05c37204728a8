find_package(doctest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)

add_library(test_main STATIC test_main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest ${RAPIDCHECK} support)
target_compile_definitions(test_main PUBLIC AUTOBUILD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
autobuild_strict(test_main)

# Tests and benchmarks sit one level below the build tree, as the main program does, to find the companions.
function(autobuild_test_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  autobuild_strict(${name})
  autobuild_sanitized(${name})
endfunction()

foreach(layer IN LISTS layers)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*_test.cpp)
  if(sources)
    autobuild_test_program(${layer}_test ${sources})
    target_compile_options(${layer}_test PRIVATE -O0)
    # The linker keeps the first copy of each template. The library comes first, so that it keeps its optimised copies.
    target_link_options(${layer}_test PRIVATE "LINKER:--whole-archive,$<TARGET_FILE:${layer}>,--no-whole-archive")
    autobuild_in_batches(${layer}_test)
    target_link_libraries(${layer}_test PRIVATE ${layer} test_main)
    add_test(NAME unit/${layer} COMMAND ${layer}_test)
  endif()
endforeach()

foreach(folder IN LISTS layers ITEMS e2e bench fuzz)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
