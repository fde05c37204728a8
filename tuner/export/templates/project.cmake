# CMake reads this before each project(), also when it configures again by itself.
if(AUTOBUILD_PROJECT_INCLUDE_BEFORE)
  include("${AUTOBUILD_PROJECT_INCLUDE_BEFORE}")
endif()
get_property(autobuild_included GLOBAL PROPERTY AUTOBUILD_INCLUDED)
if(autobuild_included)
  return()
endif()
set_property(GLOBAL PROPERTY AUTOBUILD_INCLUDED TRUE)
set(autobuild_links "${CMAKE_CURRENT_LIST_DIR}/bin")
set(ENV{PATH} "${autobuild_links}:$ENV{PATH}")
@VARIABLES@
# The build's commands, and so the sub-builds of ExternalProject, run in the same environment. This is shell text
# within a file of Make's or Ninja's.
string(REPLACE "'" "'\\''" autobuild_file "${CMAKE_CURRENT_LIST_DIR}/environment.sh")
string(REPLACE "$" "$$" autobuild_file "${autobuild_file}")
foreach(autobuild_rule IN ITEMS COMPILE LINK CUSTOM)
  set_property(GLOBAL PROPERTY RULE_LAUNCH_${autobuild_rule} ". '${autobuild_file}' &&")
endforeach()
