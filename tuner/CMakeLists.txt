autobuild_library(tuner project selector)
file(GLOB sources CONFIGURE_DEPENDS verification/*.cpp measurement/*.cpp search/*.cpp collection/*.cpp cluster/*.cpp
     export/*.cpp pgo/*.cpp)
list(FILTER sources EXCLUDE REGEX "_preload\\.cpp$")
target_sources(tuner PRIVATE ${sources})
autobuild_share(export/templates export)

autobuild_module(fast-clock verification/fast_clock_preload.cpp)
target_link_libraries(fast-clock PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(tuner fast-clock autobuild-processor)

set_source_files_properties(pgo/flow_graph.cpp search/neighbours.cpp search/point.cpp search/search.cpp search/surrogate.cpp
                            PROPERTIES COMPILE_OPTIONS -O2)
