autobuild_library(cli tuner)

add_executable(autobuild main.cpp)
set_target_properties(autobuild PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${AUTOBUILD_BIN})
target_link_libraries(autobuild PRIVATE cli CLI11::CLI11)
add_dependencies(autobuild autobuild-counting autobuild-model)
autobuild_strict(autobuild)
autobuild_sanitized(autobuild)
