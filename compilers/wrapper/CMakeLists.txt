# An exported file carries the wrapper's source, so this folder needs only the standard library and these files.
set(wrapper_needs compilers/language.hpp support/error.hpp support/process/argv.hpp support/process/environment.hpp
    support/files/files.cpp support/files/files.hpp support/files/locations.cpp support/files/locations.hpp
    support/files/paths.hpp support/text/text.hpp)
foreach(file IN LISTS wrapper_needs ITEMS compilers/wrapper)
  autobuild_share(${PROJECT_SOURCE_DIR}/${file} wrapper/${file})
endforeach()

autobuild_library(wrapper FOLDERS commands rewriting running setup)
autobuild_light_companion(autobuild-wrapper wrapper_main.cpp ../../support/files/files.cpp ../../support/files/locations.cpp)
target_link_libraries(autobuild-wrapper PRIVATE wrapper)

# The wrapper compiles this for users' programs. It is built here for the compiler's warnings.
add_library(huge-heap OBJECT huge_heap.c)
autobuild_strict(huge-heap)
