autobuild_library(measure FOLDERS baseline profiling progress run timing verify verify/masks verify/text USES project selector)

autobuild_module(experiment verify/masks/experiment_preload.cpp)
target_link_libraries(experiment PRIVATE ${CMAKE_DL_LIBS})
# The program that it is loaded into may bring another C++ library, or none.
target_link_options(experiment PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,--gc-sections)
add_dependencies(measure experiment autobuild-processor)
