autobuild_library(predictor USES planner)
