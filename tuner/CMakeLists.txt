autobuild_library(tuner FOLDERS collect parallel pgo recommend search slurm space trials USES lock Eigen3::Eigen
                  OPTIMISED pgo/flow_graph.cpp search/file_search.cpp search/neighbours.cpp search/encoder.cpp
                            search/search.cpp)
