autobuild_library(compilers support)
