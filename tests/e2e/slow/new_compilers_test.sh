# shellcheck shell=bash
# The differential test of semantics for every option, under compilers that take 12 GB together. They are installed
# into the build folder, once. The own build stays that of the system's GCC.
# shellcheck source=../safety/differential.sh
source "$SOURCE/tests/e2e/safety/differential.sh"

OTHERS=$BUILD/other-compilers

# from_conda FOLDER PACKAGE...
from_conda() {
  needs micromamba
  [[ -d $OTHERS/$1/bin ]] || micromamba create --yes --quiet --prefix "$OTHERS/$1" --override-channels --channel conda-forge "${@:2}"
}

# from_debian FOLDER PACKAGE...: only unpacks them, since Debian's OpenMP libraries of two versions exclude each other.
from_debian() {
  needs apt-get
  [[ ! -d $OTHERS/$1 ]] || return 0
  (cd "$TMPDIR" && apt-get download -qq "${@:2}" && for package in *.deb; do dpkg-deb --extract "$package" root; done)
  mkdir -p "$OTHERS" && mv "$TMPDIR/root" "$OTHERS/$1"
}

in_a_new_folder() {
  cd "$(mktemp -dp "$SCRATCH/project")" || return
  "$@"
}

# check_compiler TOOLCHAIN FOLDER: only GFortran is offered the formulas without a tolerance.
check_compiler() {
  local name
  PATH=$PATH:$2
  for name in values observers interpreter library arrays; do in_a_new_folder check_options_in_groups "$name" "$1"; done
  [[ $1 != gcc* ]] || in_a_new_folder check_options_in_groups formulas "$1"
  for name in values interpreter arrays; do in_a_new_folder check_named_options "$name" "$1"; done
}

check_gcc() {
  from_conda "gcc-$1" "gcc=$1" "gxx=$1" "gfortran=$1"
  check_compiler "gcc-$1" "$OTHERS/gcc-$1/bin"
}

case_gcc_13() { check_gcc 13; }
case_gcc_14() { check_gcc 14; }
case_gcc_15() { check_gcc 15; }
case_gcc_16() { check_gcc 16; }

# conda-forge's Flang comes without its runtime library.
case_llvm_22() {
  from_debian llvm-22 clang-22 flang-22 lld-22 llvm-22 llvm-22-linker-tools libllvm22 libclang-cpp22 libclang-common-22-dev \
    libclang-rt-22-dev libflang-22-dev libmlir-22
  ln -sf ../../x86_64-linux-gnu/libLLVM.so.22.1 "$OTHERS/llvm-22/usr/lib/llvm-22/lib/"
  check_compiler clang-22 "$OTHERS/llvm-22/usr/lib/llvm-22/bin"
  # The last program was in Fortran.
  grep -qx pgo=on "$SCRATCH/options"
}

# oneAPI has both compilers in one folder. conda-forge's two packages cannot share an environment.
case_intel() {
  from_conda intel-2025 dpcpp_linux-64=2025
  from_conda intel-2026 ifx_impl_linux-64=2026
  ln -sf "$OTHERS/intel-2026/bin/ifx" "$OTHERS/intel-2025/bin/"
  check_compiler intel-2025 "$OTHERS/intel-2025/bin"
}
