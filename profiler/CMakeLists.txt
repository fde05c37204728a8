autobuild_library(profiler FOLDERS counters hardware pc_sampler run USES support PkgConfig::hwloc)
autobuild_light_companion(autobuild-stopwatch run/stopwatch_main.cpp)
autobuild_companion(autobuild-processor hardware/processor_main.cpp)
target_link_libraries(autobuild-processor PRIVATE profiler)
autobuild_companion(autobuild-run run/run_main.cpp)
target_link_libraries(autobuild-run PRIVATE profiler)
file(GLOB sampler_sources CONFIGURE_DEPENDS pc_sampler/preload/*.cpp)
autobuild_module(autobuild-sampler ${sampler_sources} pc_sampler/entry_patch.cpp pc_sampler/x86_decoding.cpp)
autobuild_in_batches(autobuild-sampler)
target_link_libraries(autobuild-sampler PRIVATE ${CMAKE_DL_LIBS} rt Threads::Threads)
# The program that it is loaded into may bring another C++ library, or none. Symbols are bound at the start,
# since binding one later would need much of a signal handler's stack.
target_link_options(autobuild-sampler PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections,-z,now
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/pc_sampler/preload/exports.map")
add_dependencies(profiler autobuild-stopwatch autobuild-sampler)

file(GLOB machine_sources CONFIGURE_DEPENDS hardware/probes/*.cpp)
autobuild_companion(autobuild-machine ${machine_sources})
autobuild_in_batches(autobuild-machine)
target_compile_options(autobuild-machine PRIVATE -O3)
target_link_libraries(autobuild-machine PRIVATE profiler ${CMAKE_DL_LIBS})

if(NOT AUTOBUILD_TUNER)
  return()
endif()
set(autobuild_component tuner)
autobuild_companion(autobuild-cores hardware/cores_main.cpp)
target_link_libraries(autobuild-cores PRIVATE PkgConfig::hwloc)
add_dependencies(profiler autobuild-cores)
# Only this companion links PAPI, so the main program starts on nodes that lack it.
pkg_check_modules(papi REQUIRED IMPORTED_TARGET papi)
autobuild_companion(autobuild-counters counters/counters_main.cpp counters/events/kernel_events.cpp
                    counters/events/papi_events.cpp counters/events/passes.cpp)
target_link_libraries(autobuild-counters PRIVATE PkgConfig::papi)
add_dependencies(profiler autobuild-counters)
