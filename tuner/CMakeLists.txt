autobuild_library(tuner FOLDERS collect pgo search slurm space trials USES lock Eigen3::Eigen)
# The search spends its time in these.
set_source_files_properties(pgo/flow_graph.cpp search/neighbours.cpp search/point.cpp search/search.cpp search/surrogate.cpp
                            PROPERTIES COMPILE_OPTIONS -O2)
