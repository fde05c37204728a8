# The build tree has the shape of an installation: the main program finds the rest relative to itself.
set(AUTOBUILD_BIN ${PROJECT_BINARY_DIR}/bin)
set(AUTOBUILD_LIBEXEC ${PROJECT_BINARY_DIR}/libexec/autobuild)
set(AUTOBUILD_SHARE ${PROJECT_BINARY_DIR}/share/autobuild)

function(autobuild_strict target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers -Werror)
endfunction()

function(autobuild_sanitized target)
  if(AUTOBUILD_SANITIZE)
    target_compile_options(${target} PRIVATE -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# A folder's library: its .cpp files, apart from the *_main.cpp of its companion executables.
function(autobuild_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
  autobuild_strict(${name})
  autobuild_sanitized(${name})
endfunction()

function(autobuild_companion name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${AUTOBUILD_LIBEXEC})
  autobuild_strict(${name})
endfunction()

# Started once for each compilation or timed run, where loading libstdc++ would double the cost.
function(autobuild_light_companion name)
  autobuild_companion(${name} ${ARGN})
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
endfunction()

# A shared object that is loaded into another program, stored as NAME.so beside the companions.
function(autobuild_module name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${AUTOBUILD_LIBEXEC})
  autobuild_strict(${name})
endfunction()
