# confine/ needs only the standard library. The main program shares its policy and its mount table.
file(GLOB confine_sources CONFIGURE_DEPENDS confine/*.cpp)
autobuild_light_companion(autobuild-confine ${confine_sources})
autobuild_in_batches(autobuild-confine)

autobuild_library(project compilers)
target_sources(project PRIVATE confine/mount_table.cpp confine/policy.cpp)
add_dependencies(project autobuild-confine)
