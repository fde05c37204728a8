autobuild_library(planner FOLDERS evaluate learn run USES tuner OPTIMISED learn/cost_model.cpp learn/tree_fitting.cpp)
