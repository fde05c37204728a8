# shellcheck shell=bash disable=SC2016
# Builds autobuild for AArch64 and runs it under qemu-user, in a Debian root that has native compilers.
# /proc/cpuinfo there describes a Neoverse V1, which has SVE. Nothing is timed.

ARM=$BUILD/aarch64
ROOT=$ARM/root

install_root() {
  local packages=(base-files bash dash coreutils grep sed gawk findutils diffutils util-linux gzip jq make g++ gfortran
    flang-19 libomp-19-dev clang-19 lld-19 llvm-19-dev libclang-rt-19-dev libboost-dev libeigen3-dev libhwloc-dev libcli11-dev libfmt-dev
    libre2-dev libxxhash-dev nlohmann-json3-dev zlib1g-dev libtorch-dev libxgboost-dev libpapi-dev node-d3 doctest-dev
    librapidcheck-dev)
  needs mmdebstrap qemu-aarch64-static aarch64-linux-gnu-g++ bwrap
  mkdir -p "$ARM"
  [[ -d $ROOT/usr ]] || mmdebstrap --quiet --variant=extract --architectures=arm64 --include="${packages[*]}" bookworm "$ROOT"
  # Packages that are only unpacked have not made their links, and an absolute link would lead out of the root.
  ln -sfn gawk "$ROOT/usr/bin/awk"
  ln -sfn gcc "$ROOT/usr/bin/cc"
  ln -sfn g++ "$ROOT/usr/bin/c++"
  ln -sfn gfortran "$ROOT/usr/bin/f95"
  ln -sf blas/libblas.so.3 lapack/liblapack.so.3 "$ROOT/usr/lib/aarch64-linux-gnu"
  find "$ROOT/usr/lib" -type l -lname '/*' -exec bash -c 'for link; do ln -sfnr "$0$(readlink "$link")" "$link"; done' "$ROOT" {} +
  printf '%s\t: %s\n' processor 0 BogoMIPS 2100.00 Features 'fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm jscvt fcma lrcpc dcpop sha3 sm3 sm4 asimddp sha512 sve asimdfhm dit uscat ilrcpc flagm ssbs paca pacg dcpodp svei8mm svebf16 i8mm bf16 dgh rng' \
    'CPU implementer' 0x41 'CPU architecture' 8 'CPU variant' 0x1 'CPU part' 0xd40 'CPU revision' 1 >"$ARM/cpuinfo"
}

# emulating COMMAND...: runs it in a namespace of its own, in which the kernel starts AArch64 programs with qemu.
emulating() {
  QEMU_CPU=max,sve256=on,pauth-impdef=on unshare --user --map-root-user --mount bash -ec '
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
    exec "$@"' bash "$@"
}

build_for_arm() {
  install_root
  export QEMU_LD_PREFIX=$ROOT PKG_CONFIG_SYSROOT_DIR=$ROOT
  export PKG_CONFIG_LIBDIR=$ROOT/usr/lib/aarch64-linux-gnu/pkgconfig:$ROOT/usr/share/pkgconfig
  emulating true || skip "a kernel that lets a user namespace mount binfmt_misc"
  emulating cmake -S "$SOURCE" -B "$ARM/build" -G Ninja --log-level=WARNING -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_SYSROOT="$ROOT" -DCMAKE_CROSSCOMPILING_EMULATOR=env \
    -DCMAKE_C_COMPILER=/usr/bin/aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=/usr/bin/aarch64-linux-gnu-g++ \
    -DLLVM_CONFIG="$ROOT/usr/lib/llvm-19/bin/llvm-config"
  emulating cmake --build "$ARM/build" --parallel "$(nproc)"
  unset QEMU_LD_PREFIX PKG_CONFIG_SYSROOT_DIR PKG_CONFIG_LIBDIR
}

# LLVM's OpenMP library is told to ignore the processors, as the description lists only one.
on_arm() {
  emulating bwrap --bind "$ROOT" / --dev-bind /dev /dev --bind /proc /proc --bind /sys /sys --tmpfs /tmp \
    --ro-bind "$ARM/cpuinfo" /proc/cpuinfo --bind "$SOURCE" "$SOURCE" --bind "$BUILD" "$BUILD" --bind "$SCRATCH" "$SCRATCH" \
    --cap-add ALL --setenv KMP_AFFINITY disabled --setenv PATH "$ARM/build/bin:/usr/bin:/bin" "$@"
}

autobuild() { on_arm autobuild "$@"; }
code_of() { aarch64-linux-gnu-objdump --disassemble=scale "$1"; }

# The other three layers' tests are simulations that would take an hour here. qemu does not let a process become a
# subreaper.
case_the_quick_tests() {
  build_for_arm
  printf "$ARM/build/tests/%s_test\n" support sparse compilers project profiler features datasets lock planner predictor cli |
    on_arm xargs -P "$(nproc)" -I {} env {} --minimal '--test-case-exclude=no descendant survives*'
}

# GCC fuses multiplications and additions on Arm unless it is told to follow the standard, and Clang always does.
case_a_tuning() {
  build_for_arm
  clang_wins '{flags: {never: ["pgo", "lto", "polly"]}}' <<'END'
for (int i = 0; i < 999; i++) x[i] = 1 + i * (argc - 1) / 7.0;
scale(x, argc * 0.3, 990 + argc);
printf("%a\n", x[500]);
END
  sed -i '/^int main/i double x[999];\n__attribute__((noinline)) void scale(double* x, double a, int n) { for (int i = 0; i < n; i++) x[i] = a * x[i] - 0.3; }' main.c
  makefile 'CFLAGS += -std=c11'
  on_arm make -s && on_arm ./app other | head -n 2 >"$SCRATCH/expected"
  expect 0 autobuild tune --trials 1 --places 1 --json
  json '.status == "improved" and (.processor.type | startswith("arm41-8-3392-sve-"))'
  json '.winner.flags.c | test("-mcpu=neoverse-v1") and test("-ffp-contract=off")'
  rm app main.o
  expect 0 autobuild exec -- make
  code_of app >"$SCRATCH/code"
  grep -qE 'fmul\s+z[0-9]+\.d' "$SCRATCH/code"
  not grep -qE 'fn?m(la|ad|ls|sb|sub)' "$SCRATCH/code"
  on_arm ./app other | head -n 2 | diff "$SCRATCH/expected" -

  makefile ''
  attempt ok "$GCC" target=host
  code_of "$TREE/app" | grep -E 'fn?m(la|ad|ls|sb)\s+z[0-9]+\.d'
}
