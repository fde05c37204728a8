# wrapper/ needs only the standard library. The main program shares its recipe and record formats.
file(GLOB wrapper_sources CONFIGURE_DEPENDS wrapper/*.cpp)
autobuild_light_companion(autobuild-wrapper ${wrapper_sources})
list(FILTER wrapper_sources EXCLUDE REGEX "main\\.cpp$")

autobuild_library(compilers support)
target_sources(compilers PRIVATE ${wrapper_sources})
add_dependencies(compilers autobuild-wrapper)

# The wrapper links this object into users' programs.
add_library(huge-heap OBJECT huge_heap.c)
set_target_properties(huge-heap PROPERTIES POSITION_INDEPENDENT_CODE ON)
# An object without these marks would take them from the whole program.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
  target_compile_options(huge-heap PRIVATE -mbranch-protection=standard)
else()
  target_compile_options(huge-heap PRIVATE -fcf-protection=full)
endif()
autobuild_strict(huge-heap)
add_custom_command(OUTPUT ${AUTOBUILD_LIBEXEC}/huge-heap.o DEPENDS huge-heap $<TARGET_OBJECTS:huge-heap>
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:huge-heap> ${AUTOBUILD_LIBEXEC}/huge-heap.o)
add_custom_target(huge-heap-object DEPENDS ${AUTOBUILD_LIBEXEC}/huge-heap.o)
add_dependencies(compilers huge-heap-object)
install(FILES ${AUTOBUILD_LIBEXEC}/huge-heap.o DESTINATION libexec/autobuild COMPONENT core)
autobuild_share(huge_heap.c huge_heap.c)

set_source_files_properties(configuration.cpp option_table.cpp space.cpp PROPERTIES COMPILE_OPTIONS -O2)
