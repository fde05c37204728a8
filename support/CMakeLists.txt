autobuild_library(support FOLDERS files numeric process text
                  USES fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash PkgConfig::re2 Threads::Threads)
target_link_libraries(support PRIVATE Boost::headers Eigen3::Eigen)
set_source_files_properties(numeric/linear_algebra.cpp PROPERTIES COMPILE_OPTIONS -O2)
autobuild_light_companion(autobuild-supervisor process/supervisor_main.cpp)
add_dependencies(support autobuild-supervisor)
target_compile_definitions(support PUBLIC AUTOBUILD_VERSION="${PROJECT_VERSION}")
# Newer versions take fmt::format out of fmt/core.h, which is much quicker to compile in the older ones.
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(support PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
