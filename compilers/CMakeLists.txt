add_subdirectory(wrapper)

autobuild_library(compilers FOLDERS options toolchains USES wrapper support
                  OPTIMISED options/configuration.cpp options/option_table.cpp options/toolchain_space.cpp)
autobuild_module(program-log toolchains/program_log.c)
add_dependencies(compilers autobuild-wrapper program-log)
