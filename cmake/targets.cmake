# The build tree has the shape of an installation: the main program finds the rest relative to itself.
set(AUTOBUILD_BIN ${PROJECT_BINARY_DIR}/bin)
set(AUTOBUILD_LIBEXEC ${PROJECT_BINARY_DIR}/libexec/autobuild)
set(AUTOBUILD_SHARE ${PROJECT_BINARY_DIR}/share/autobuild)
# It holds only links to sources. Making a new link through an old link to a folder would replace a source file.
file(REMOVE_RECURSE ${AUTOBUILD_SHARE})

# The component of what is being defined: "core" serves exec, export and check, and "tuner" is the rest.
set(autobuild_component core)

# A file or folder for share/autobuild. The build tree has a link, so that edits show without configuring again.
function(autobuild_share source name)
  file(REAL_PATH ${source} source)
  get_filename_component(folder ${name} DIRECTORY)
  get_filename_component(file ${name} NAME)
  file(MAKE_DIRECTORY ${AUTOBUILD_SHARE}/${folder})
  file(CREATE_LINK ${source} ${AUTOBUILD_SHARE}/${name} SYMBOLIC)
  if(IS_DIRECTORY ${source})
    install(DIRECTORY ${source}/ DESTINATION share/autobuild/${name} COMPONENT ${autobuild_component})
  else()
    install(FILES ${source} DESTINATION share/autobuild/${folder} RENAME ${file} COMPONENT ${autobuild_component})
  endif()
endfunction()

function(autobuild_strict target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  # A newer compiler's new warnings must not stop a user's build.
  if(AUTOBUILD_TESTS)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

function(autobuild_sanitized target)
  if(AUTOBUILD_SANITIZE)
    target_compile_options(${target} PRIVATE -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
  endif()
  if(AUTOBUILD_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link -Wno-error)
  endif()
endfunction()

# Most of a compilation, and of clang-tidy's time, goes to the same few headers. So sources are compiled some at a
# time, and a name in an unnamed namespace must be unique in its library.
function(autobuild_in_batches target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 24)
endfunction()

# autobuild_library(NAME [FOLDERS folder...] [USES library...] [OPTIMISED file...]) makes a library of the .cpp files
# in the current folder and in the given subfolders. Files that end in main.cpp or preload.cpp belong to companions.
# The OPTIMISED files, in which the program spends its own time, form a batch that is compiled with -O2.
function(autobuild_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "" "FOLDERS;USES;OPTIMISED")
  list(TRANSFORM library_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${library_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "[/_](main|preload)\\.cpp$")
  list(TRANSFORM library_OPTIMISED PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(REMOVE_ITEM sources ${library_OPTIMISED} "")
  add_library(${name} STATIC ${sources})
  if(library_OPTIMISED)
    add_library(${name}-optimised OBJECT ${library_OPTIMISED})
    target_link_libraries(${name}-optimised PRIVATE ${library_USES})
    target_compile_options(${name}-optimised PRIVATE -O2)
    autobuild_in_batches(${name}-optimised)
    autobuild_strict(${name}-optimised)
    autobuild_sanitized(${name}-optimised)
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:${name}-optimised>)
  endif()
  target_link_libraries(${name} PUBLIC ${library_USES})
  autobuild_in_batches(${name})
  autobuild_strict(${name})
  autobuild_sanitized(${name})
endfunction()

function(autobuild_companion name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${AUTOBUILD_LIBEXEC})
  install(TARGETS ${name} DESTINATION libexec/autobuild COMPONENT ${autobuild_component})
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
  install(TARGETS ${name} DESTINATION libexec/autobuild COMPONENT ${autobuild_component})
  autobuild_strict(${name})
endfunction()
