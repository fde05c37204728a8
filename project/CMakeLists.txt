autobuild_library(project compilers)
