add_library(fake-counters MODULE counters_fake.cpp)
set_target_properties(fake-counters PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(fake-counters PRIVATE ${CMAKE_DL_LIBS})
autobuild_strict(fake-counters)
add_dependencies(profiler_test fake-counters autobuild-run)

add_library(fake-cuda MODULE cuda_fake.cpp)
set_target_properties(fake-cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fake-cuda)
autobuild_strict(fake-cuda)
