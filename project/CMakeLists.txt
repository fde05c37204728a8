autobuild_library(project FOLDERS binaries build settings variants workspace USES compilers sparse)

# workspace/confine/ needs only the standard library. The main program shares its policy and its mount table.
file(GLOB confine_sources CONFIGURE_DEPENDS workspace/confine/*.cpp)
autobuild_light_companion(autobuild-confine ${confine_sources})
autobuild_in_batches(autobuild-confine)
target_sources(project PRIVATE workspace/confine/mount_table.cpp workspace/confine/policy.cpp)
add_dependencies(project autobuild-confine)

file(GLOB object_cache_sources CONFIGURE_DEPENDS build/object_cache/*.cpp)
autobuild_companion(autobuild-object-cache ${object_cache_sources})
autobuild_in_batches(autobuild-object-cache)
target_link_libraries(autobuild-object-cache PRIVATE wrapper support)
add_dependencies(project autobuild-object-cache)
