# shellcheck shell=bash disable=SC2016
# No build or run changes a file of the user's, however its path is spelled.

# under WORD...: from now on, `autobuild` starts behind these words.
under() {
  mkdir -p "$SCRATCH/bin"
  printf '#!/bin/bash\nexec %s "$@"\n' "$(printf '%q ' "$@" "${PROGRAM:-$BUILD/bin/autobuild}")" >"$SCRATCH/bin/autobuild"
  chmod +x "$SCRATCH/bin/autobuild"
  PATH=$SCRATCH/bin:$PATH
}

without() {
  gcc "$SOURCE/tests/e2e/safety/deny.c" -o "$SCRATCH/deny"
  under "$SCRATCH/deny" "$1"
}

confinement_is() {
  expect 0 autobuild doctor --json
  jq -e --arg method "$1" 'any(.checks[]; .name == "confinement" and (.detail | contains($method)))' "$OUT" >/dev/null
}

needs_namespaces() { unshare -Urm true 2>/dev/null || skip "mount namespaces"; }

all_files() { fingerprint && (cd "$SCRATCH/elsewhere" && fingerprint); }

wrong_with_clang() { program <<<$'#ifdef __clang__\nputs("43");\n#else\nputs("42");\n#endif'; }

# Its build installs, and its run deletes and overwrites, by every kind of path. Its only result lies outside it.
destructive_project() {
  mkdir -p out "$SCRATCH"/elsewhere/{bin,results}
  for file in out/earlier kept ../elsewhere/{bin/app,results/earlier,linked}; do echo mine >"$file"; done
  chmod +x ../elsewhere/bin/app
  ln -s ../elsewhere outside
  ln -s .. parent
  export RESULTS=$SCRATCH/elsewhere/results
  makefile 'install: app' $'\t'"cp app $SCRATCH/elsewhere/bin/app; echo built >$PWD/kept"
  wrong_with_clang
  cat >run.sh <<END
set -e
OUT=\${OUT:-$PWD/out}
test -e "\$OUT/earlier" && test -e "\$RESULTS/earlier" && test ! -e "\$RESULTS/new"
rm -rf "\$OUT" && mkdir "\$OUT"
rm "\$RESULTS/earlier"
echo gone >"\$(echo $(rev <<<"$PWD") | rev)/kept"
echo gone >outside/linked
echo gone >parent/project/kept
mktemp >/dev/null
../elsewhere/bin/app >"\$RESULTS/new"
END
  settings '{run: "sh run.sh"}'
  before=$(all_files)
}

harms_nothing() {
  attempt ok "$GCC" pgo=on
  attempt wrong-output "$CLANG"
  said 'elsewhere/results/new'
  [[ $(all_files) == "$before" ]]
}

case_with_an_overlay() {
  needs_namespaces
  confinement_is 'an overlay' || skip "a file system that can hold an overlay"
  destructive_project
  harms_nothing
}

case_with_a_copy_where_the_workspace_cannot_hold_an_overlay() {
  needs_namespaces
  without overlays
  confinement_is 'a copy of the project'
  destructive_project
  head -c 70M /dev/zero >large
  echo 'test "$(wc -c <large)" -gt 70000000 && echo replaced >large && test "$(cat large)" = replaced' >>run.sh
  before=$(all_files)
  harms_nothing
  [[ -z $(find "$XDG_CACHE_HOME" -size +60M) ]]
}

case_as_an_ordinary_user() {
  ((EUID == 0)) || skip "root, to become another user"
  setpriv --reuid nobody --regid nogroup --clear-groups unshare -Urm true || skip "user namespaces"
  cmake --install "$BUILD" --prefix "$SCRATCH/installed" >/dev/null
  PROGRAM=$SCRATCH/installed/bin/autobuild under setpriv --reuid nobody --regid nogroup --clear-groups env HOME="$SCRATCH"
  destructive_project
  mkdir .autobuild && touch .autobuild/journal.json
  chown -hR nobody:nogroup "$SCRATCH"
  harms_nothing
}

case_with_landlock_where_namespaces_are_not_allowed() {
  without namespaces
  confinement_is Landlock: || skip Landlock
  destructive_project
  expect 1 autobuild tune
  said 'could write only there'
  expect 1 autobuild tune --build 'make app' --run "rm -r $PWD/out"
  said 'Permission denied'
  cp /bin/echo own
  expect 1 autobuild tune --build 'make app' --run "$PWD/own 42"
  said 'own: Permission denied'
  rm own
  [[ $(all_files) == "$before" ]]
  settings '{build: "make app", run: "./app >$TMPDIR/result; echo gone >kept"}'
  attempt ok "$GCC" pgo=on lto=on
  attempt wrong-output "$CLANG"
  [[ $(cat kept) == mine && ! -e $TMPDIR/result ]]
}

case_where_the_kernel_offers_nothing_only_a_flag_goes_on() {
  without all
  confinement_is neither
  makefile 'all: app' $'\t''touch $(SHARED)/built'
  wrong_with_clang
  settings
  expect 1 autobuild tune
  said 'Ask an administrator'
  [[ ! -e $SHARED/built ]]
  expect 0 autobuild profile --unconfined
  [[ -e $SHARED/built && ! -e app ]]
}

case_the_folder_above_git_and_a_workspace_inside_the_project() {
  needs_namespaces
  needs git
  mkdir ../common && echo 'int answer(void) { return 42; }' >../common/answer.c
  makefile 'MORE = ../common/answer.o' 'CFLAGS += -DVERSION=\"$(shell git describe --always --tags)\"'
  program <<<'int answer(void); printf("%s %s %d\n", VERSION, __FILE__, answer());'
  settings "{run: \"git status >/dev/null; $PWD/app | grep 'v1 main.c 42'\"}"
  git init -q && git add . && git -c user.name=test -c user.email=test@example.org commit -qm first && git tag v1
  before=$(fingerprint)
  attempt ok "$CLANG" lto=on
  [[ $(fingerprint) == "$before" && $(ls ../common) == answer.c ]]
  expect 0 autobuild profile --workspace work
  without overlays
  expect 0 autobuild profile --workspace work
}

case_large_inputs_are_not_copied_though_fortran_opens_them_for_writing() {
  needs_namespaces
  confinement_is 'an overlay' || skip "a file system that can hold an overlay"
  mkdir inputs && truncate -s 5G inputs/huge && truncate -s 20M inputs/unused && truncate -s 3M inputs/small
  printf '%s\n' 'character :: a, b' 'open(1, file="inputs/huge", access="stream")' 'open(2, file="inputs/small", access="stream")' \
    'read(1) a' 'read(2) b' 'print *, ichar(a) + ichar(b) + 42' 'end' >main.f90
  settings '{build: "gfortran -O2 main.f90 -o app", run: "./app"}'
  attempt ok "$GCC"
  [[ $(find "$XDG_CACHE_HOME" -size +2M -printf '%f\n') == small ]]
}

case_data_is_read_only() {
  needs_namespaces
  mkdir inputs && echo 42 >inputs/mesh
  plain_project '{run: "cat inputs/mesh && echo 43 >inputs/mesh", data: ["inputs/"]}'
  expect 1 autobuild tune
  said 'may not change what is listed under "data"'
  without overlays
  expect 1 autobuild tune
  said 'may not change what is listed under "data"'
  [[ $(cat inputs/mesh) == 42 ]]
}

case_ranks_under_mpirun() {
  needs_namespaces
  needs mpirun mpicc
  mkdir ../elsewhere && echo mine | tee kept >../elsewhere/kept
  cat >main.c <<END
#include <mpi.h>
#include <stdio.h>
int main(void) {
  int one = 1, ranks = 0;
  MPI_Init(0, 0);
  MPI_Allreduce(&one, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  remove("$PWD/kept"), remove("../elsewhere/kept");
  printf("%d\n", ranks);
  MPI_Finalize();
  return ranks != 2;
}
END
  settings '{build: "mpicc -O2 main.c -o app", launcher: "mpirun -n 2"}'
  before=$(all_files)
  attempt ok "$GCC"
  [[ $(all_files) == "$before" ]]
}

case_what_a_command_leaves_running_ends_before_its_files_are_saved() {
  needs_namespaces
  mkdir "$SCRATCH/elsewhere"
  echo 'while :; do mkdir "$TMPDIR/$$" && touch "$TMPDIR/$$/"{1..300}; rm -r "$TMPDIR/$$"; done' >daemon.sh
  plain_project '{build: "setsid -f bash daemon.sh; make; (sleep 0.02; touch ../elsewhere/late) &",
                  run: "setsid -f bash daemon.sh; test -e ../elsewhere/late && ./app"}'
  attempt ok "$GCC"
}

case_a_kill_leaves_every_file() {
  needs_namespaces
  destructive_project
  echo 'touch "$SHARED/done"; sleep 300' >>run.sh
  settings '{run: "sh run.sh", writable: [env.SHARED]}'
  before=$(all_files)
  autobuild tune >"$OUT" 2>"$ERR" &
  await test -e "$SHARED/done"
  kill -KILL $!
  [[ $(all_files) == "$before" ]]
}

# Fortran opens an input for writing if it may, and for reading otherwise. Only the input deck names this one.
case_a_large_input_outside_the_project_is_not_copied() {
  needs_namespaces
  mkdir -p "$SCRATCH/elsewhere/meshes" && truncate -s 5G "$SCRATCH/elsewhere/meshes/large"
  echo "folder = '$SCRATCH/elsewhere'" >job.in
  makefile ''
  program <<<'char path[999] = ""; FILE* deck = fopen("job.in", "r"); if (fscanf(deck, "folder = %*c%900[^\x27]", path) != 1 || chdir(path)) abort();
              if (!fopen("meshes/large", "r+") && !fopen("meshes/large", "r")) abort(); puts("42");'
  settings
  attempt ok "$GCC"
  (($(du -sm --apparent-size "$XDG_CACHE_HOME" | cut -f1) < 100))
}

case_what_the_build_deletes_outside_is_gone_for_its_runs() {
  needs_namespaces
  mkdir "$SCRATCH/elsewhere" && touch "$SCRATCH/elsewhere/old"
  plain_project '{build: "make && rm ../elsewhere/old", run: "test ! -e ../elsewhere/old && ./app"}'
  attempt ok "$GCC"
  test -e "$SCRATCH/elsewhere/old"
}

case_other_programs_sockets_may_vanish() {
  needs_namespaces
  clang_wins </dev/null
  /usr/bin/python3 -c '
import os, socket, sys
while True:
    servers = [socket.socket(socket.AF_UNIX) for _ in range(20)]
    for number, server in enumerate(servers): server.bind(f"{sys.argv[1]}/socket{number}")
    for number, server in enumerate(servers): os.unlink(f"{sys.argv[1]}/socket{number}"); server.close()
' "$TMPDIR" &
  expect 0 autobuild tune --trials 1 --json
  json '.status == "improved"'
}
