autobuild_library(planner FOLDERS evaluate learn run USES tuner)
set_source_files_properties(learn/cost_model.cpp learn/tree_fitting.cpp PROPERTIES COMPILE_OPTIONS -O2)
