autobuild_library(selector datasets)

# Found by hand: libtorch's own CMake package also wants protobuf, and changes the global flags.
find_path(TORCH_API_INCLUDE torch/types.h PATH_SUFFIXES torch/csrc/api/include REQUIRED)
find_path(TORCH_INCLUDE ATen/ATen.h REQUIRED)
find_library(TORCH_CPU torch_cpu REQUIRED)
find_library(TORCH_C10 c10 REQUIRED)

file(GLOB companion_sources CONFIGURE_DEPENDS companion/*.cpp)
autobuild_companion(autobuild-model ${companion_sources})
target_include_directories(autobuild-model SYSTEM PRIVATE ${TORCH_API_INCLUDE} ${TORCH_INCLUDE})
target_link_libraries(autobuild-model PRIVATE selector ${TORCH_CPU} ${TORCH_C10})
autobuild_sanitized(autobuild-model)

# A link, so that a retrained model shows without configuring again.
file(MAKE_DIRECTORY ${AUTOBUILD_SHARE})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/default-model.json ${AUTOBUILD_SHARE}/default-model.json SYMBOLIC)
