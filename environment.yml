# All that autobuild needs, from conda-forge alone and without root. `scripts/setup --conda` uses it.
name: autobuild
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64
  - gxx_linux-64
  - cmake
  - ninja
  - make
  - pkg-config
  - cli11
  - libboost-devel
  - eigen
  - fmt
  - nlohmann_json
  - re2
  - xxhash
  - zlib
  - libhwloc
  - libxml2-devel  # hwloc.pc asks for it
  - papi
  - libtorch=*=cpu_generic*
  - libxgboost=*=cpu*
  - d3=5
  # The pass plugin is built for, and loaded by, this version.
  - llvmdev=19
  - clang=19
  - clangxx=19
  - compiler-rt=19
  - lld=19
