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
# The build's commands, and so the sub-builds of ExternalProject, run in the same environment. These prefixes are
# shell text within a file of Make's or Ninja's. Only a link under Make is read by CMake itself, without a shell.
string(REPLACE "'" "'\\''" autobuild_quoted "${CMAKE_CURRENT_LIST_DIR}")
string(REPLACE "$" "$$" autobuild_escaped "${autobuild_quoted}")
set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE ". '${autobuild_escaped}/environment.sh' &&")
set_property(GLOBAL PROPERTY RULE_LAUNCH_CUSTOM ". '${autobuild_escaped}/environment.sh' &&")
if(CMAKE_GENERATOR MATCHES Ninja)
  set(autobuild_quoted "${autobuild_escaped}")
endif()
set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK "'${autobuild_quoted}/../autobuild-wrapper' --run")
