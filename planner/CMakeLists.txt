autobuild_library(planner tuner)
set_source_files_properties(cost_model.cpp tree_fitting.cpp PROPERTIES COMPILE_OPTIONS -O2)
file(GLOB sources CONFIGURE_DEPENDS prediction/*.cpp)
target_sources(planner PRIVATE ${sources})
