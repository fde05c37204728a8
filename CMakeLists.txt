cmake_minimum_required(VERSION 3.22)
project(autobuild VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The program mostly waits for compilers, so its own build time matters more than its speed.
# The files that the search spends its time in ask for -O2.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(AUTOBUILD_TESTS "Build the tests and benchmarks" ON)
option(AUTOBUILD_TUNER "Build what needs libtorch, LLVM or PAPI. exec, export and check do without." ON)
option(AUTOBUILD_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(AUTOBUILD_FUZZ "With those and Clang, build the fuzzers" OFF)
# Libraries outside the system's folders, such as conda's, must be found after installing too.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(cmake/targets.cmake)
find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

# A folder may include only the folders before it. scripts/check-layers reads this line.
set(layers support sparse compilers project profiler features datasets selector measure lock tuner planner predictor cli)
foreach(layer IN LISTS layers)
  add_subdirectory(${layer})
endforeach()

include(cmake/packaging.cmake)

if(AUTOBUILD_TESTS AND AUTOBUILD_TUNER)
  enable_testing()
  add_subdirectory(tests)
endif()
