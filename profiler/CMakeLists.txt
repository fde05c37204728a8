autobuild_library(profiler support PkgConfig::hwloc)
autobuild_light_companion(autobuild-stopwatch stopwatch_main.cpp)
autobuild_companion(autobuild-processor processor_main.cpp)
target_link_libraries(autobuild-processor PRIVATE profiler)
autobuild_module(autobuild-sampler sampler.c)
target_link_libraries(autobuild-sampler PRIVATE ${CMAKE_DL_LIBS} rt)
add_dependencies(profiler autobuild-stopwatch autobuild-sampler)

# Only this companion links PAPI, so the main program starts on nodes that lack it.
pkg_check_modules(papi REQUIRED IMPORTED_TARGET papi)
autobuild_companion(autobuild-counters counters_main.cpp papi/event_set.cpp papi/passes.cpp)
target_link_libraries(autobuild-counters PRIVATE PkgConfig::papi)
add_dependencies(profiler autobuild-counters)
