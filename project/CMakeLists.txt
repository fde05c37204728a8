autobuild_library(project FOLDERS binaries build settings variants workspace USES compilers sparse)

# workspace/confine/ needs only the standard library. The main program shares its policy and its mount table.
file(GLOB confine_sources CONFIGURE_DEPENDS workspace/confine/*.cpp)
autobuild_light_companion(autobuild-confine ${confine_sources})
autobuild_in_batches(autobuild-confine)
target_sources(project PRIVATE workspace/confine/mount_table.cpp workspace/confine/policy.cpp)
add_dependencies(project autobuild-confine)
