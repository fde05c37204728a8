#!/usr/bin/env bash
# run.sh BUILD_FOLDER SCRIPT CASE: runs one case in an empty project, with a home of its own.
set -euo pipefail
BUILD=$(realpath "$1")
SOURCE=$(realpath "$(dirname "$0")/../..")
script=$(realpath "$2")
SCRATCH=$(realpath "$(mktemp -d)")
export BUILD SOURCE SCRATCH
trap 'trap - ERR; set +e; jobs -p | xargs -r kill 2>/dev/null; cd /; umount -l "$SCRATCH/disk" 2>/dev/null; rm -rf "$SCRATCH"' EXIT

mkdir "$SCRATCH/project" "$SCRATCH/tmp"
export PATH="$BUILD/bin:$PATH" TMPDIR=$SCRATCH/tmp XDG_CACHE_HOME=$SCRATCH/cache XDG_DATA_HOME=$SCRATCH/data
export CCACHE_DIR=$SCRATCH/ccache OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
unset CC CXX FC CFLAGS CXXFLAGS FFLAGS LDFLAGS MAKEFLAGS CMAKE_GENERATOR CMAKE_C_COMPILER_LAUNCHER CMAKE_CXX_COMPILER_LAUNCHER
cd "$SCRATCH/project"

# shellcheck source=helpers.sh
source "$SOURCE/tests/e2e/helpers.sh"
# shellcheck disable=SC1090
source "$script"
set -E
trap 'echo "failed at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2; tail -n 40 "$OUT" "$ERR" >&2' ERR
"case_$3"
