# wrapper/ needs only the standard library. The main program shares its recipe and record formats.
file(GLOB wrapper_sources CONFIGURE_DEPENDS wrapper/*.cpp)
autobuild_light_companion(autobuild-wrapper ${wrapper_sources})
list(FILTER wrapper_sources EXCLUDE REGEX "main\\.cpp$")

autobuild_library(compilers support)
target_sources(compilers PRIVATE ${wrapper_sources})
add_dependencies(compilers autobuild-wrapper)
