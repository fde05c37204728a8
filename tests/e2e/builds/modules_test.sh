# shellcheck shell=bash disable=SC2016
# Compilers that come from Lmod or Environment Modules.

# The module llvm/77.1 has a Clang that works only with the module's variables, and links a runtime library that
# only it knows.
site_module() {
  local home="$SCRATCH/site/llvm 77"
  mkdir -p "$home"/{bin,lib} "$SCRATCH"/modules/{llvm,zlib}
  gcc -shared -fPIC -xc - -o "$home/lib/libomp.so" <<<'int site_runtime;'
  cat >"$home/bin/clang" <<END
#!/bin/sh
[ "\$SITE_LICENCE" = granted ] || exit 1
case "\$*" in
  -dumpversion) echo 77.1.0 ;;
  -print-file-name=*) echo "\${1#*=}" ;;
  *) exec /usr/lib/llvm-19/bin/clang "\$@" -Qunused-arguments -L'$home/lib' -Wl,--no-as-needed -lomp ;;
esac
END
  chmod +x "$home/bin/clang"
  printf '%s\n' '#%Module' "prepend-path PATH {$home/bin}" 'setenv SITE_LICENCE granted' >"$SCRATCH/modules/llvm/77.1"
  printf '%s\n' '#%Module' 'setenv ZLIB 1' >"$SCRATCH/modules/zlib/1.3"
  export MODULEPATH=$SCRATCH/modules HOME=$SCRATCH
  unset LMOD_CMD MODULES_CMD
}

# tunes_with_modules VARIABLE PROGRAM
tunes_with_modules() {
  needs "$2"
  site_module
  export "$1=$2"
  expect 0 autobuild doctor --json
  json '.checks[] | select(.name == "modules") | .detail == "llvm/77.1"'
  clang_wins '{compilers: ["llvm/77.1"], flags: {never: ["pgo", "lto"]}}' </dev/null
  expect 0 autobuild tune --trials 1 --json
  json '.winner | .toolchain == "clang-77" and .modules == {"clang-77": "llvm/77.1"}'
  expect 0 autobuild exec -- make
  built_by_clang app
  # Another module's library of the same name does not take its place.
  mkdir "$SCRATCH/other" && echo broken >"$SCRATCH/other/libomp.so"
  [[ $(LD_LIBRARY_PATH=$SCRATCH/other ./app) == *'cost 5.0' ]]
  expect 0 autobuild check --budget 20s
  said 'The gain holds'
  expect 2 autobuild tune --compilers zlib/1.3
  said 'names zlib/1.3, which is not installed; this machine has .*llvm/77.1'
  MODULEPATH=$SCRATCH/other expect 2 autobuild exec -- make
  said 'run `module load llvm/77.1` first'
}

case_lmod() { tunes_with_modules LMOD_CMD /usr/share/lmod/lmod/libexec/lmod; }

case_environment_modules() { tunes_with_modules MODULES_CMD "$BUILD/tools/bin/modulecmd"; }
