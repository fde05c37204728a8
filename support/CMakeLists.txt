autobuild_library(support fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash PkgConfig::re2 Threads::Threads)
autobuild_light_companion(autobuild-supervisor supervisor_main.cpp)
add_dependencies(support autobuild-supervisor)
target_compile_definitions(support PUBLIC AUTOBUILD_VERSION="${PROJECT_VERSION}")
