autobuild_library(tuner project selector)
file(GLOB sources CONFIGURE_DEPENDS verification/*.cpp measurement/*.cpp search/*.cpp collection/*.cpp cluster/*.cpp
     export/*.cpp pgo/*.cpp)
list(FILTER sources EXCLUDE REGEX "_preload\\.cpp$")
target_sources(tuner PRIVATE ${sources})
autobuild_share(export/templates export)

autobuild_module(experiment verification/experiment_preload.cpp)
target_link_libraries(experiment PRIVATE ${CMAKE_DL_LIBS})
# The program that it is loaded into may bring another C++ library, or none.
target_link_options(experiment PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,--gc-sections)
add_dependencies(tuner experiment autobuild-processor)

set_source_files_properties(pgo/flow_graph.cpp search/neighbours.cpp search/point.cpp search/search.cpp search/surrogate.cpp
                            PROPERTIES COMPILE_OPTIONS -O2)
