# wrapper/ needs only the standard library and these files, since an exported file carries its source.
set(wrapper_needs compilers/wrapper/huge_heap.c compilers/language.hpp support/process/argv.hpp support/process/environment.hpp support/error.hpp
    support/files/files.cpp support/files/files.hpp support/files/locations.cpp support/files/locations.hpp support/files/paths.hpp support/text/text.hpp)
foreach(file IN LISTS wrapper_needs ITEMS compilers/wrapper)
  autobuild_share(${PROJECT_SOURCE_DIR}/${file} wrapper/${file})
endforeach()

file(GLOB wrapper_sources CONFIGURE_DEPENDS wrapper/*.cpp)
list(FILTER wrapper_sources EXCLUDE REGEX "main\\.cpp$")
add_library(wrapper STATIC ${wrapper_sources})
autobuild_in_batches(wrapper)
autobuild_strict(wrapper)
autobuild_sanitized(wrapper)

autobuild_light_companion(autobuild-wrapper wrapper/wrapper_main.cpp ../support/files/files.cpp ../support/files/locations.cpp)
target_link_libraries(autobuild-wrapper PRIVATE wrapper)
autobuild_module(program-log program_log.c)

autobuild_library(compilers wrapper support)
add_dependencies(compilers autobuild-wrapper program-log)

# The wrapper compiles this for users' programs. It is built here for the compiler's warnings.
add_library(huge-heap OBJECT huge_heap.c)
autobuild_strict(huge-heap)

set_source_files_properties(configuration.cpp option_table.cpp space.cpp PROPERTIES COMPILE_OPTIONS -O2)
