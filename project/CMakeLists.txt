autobuild_library(project compilers)
autobuild_light_companion(autobuild-view view_main.cpp)
add_dependencies(project autobuild-view)
