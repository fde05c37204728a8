# shellcheck shell=bash disable=SC2016
# Runs that take turns. The builds differ so much in their work that no noise can hide it.

# A job of 400 ms under GCC, which Clang does in half of the time. Standard input is the start of main.
busy_job() {
  [[ -e /proc/thread-self/children ]] || skip 'a kernel that lists the children of a process'
  spend_header
  printf '%s\n' '#include <fcntl.h>' '#include <stdio.h>' '#include <stdlib.h>' '#include <sys/socket.h>' '#include <sys/un.h>' \
    '#include "spend.h"' \
    '#ifdef __clang__' 'enum { cost = 200000 };' '#else' 'enum { cost = 400000 };' '#endif' \
    'int main(void) {' "$(cat)" 'SPEND(cost); fputs("sum 42\n", fopen("result", "w")); }' >main.c
  makefile ''
  settings "{budget: \"30s\", compilers: [\"$CLANG\"], flags: {never: [\"pgo\"]}}"
}

# Other work on the machine makes the baseline's first run look as if it waited.
tune_in_turns() {
  expect 0 autobuild tune --json "$@"
  grep -q 'take short turns' "$ERR" || skip 'a machine with a free core'
}

case_builds_that_take_turns_are_timed_and_verified_each_on_its_own() {
  busy_job </dev/null
  before=$(fingerprint)
  tune_in_turns --trials 2
  json '.confirmation.interleaved and .speedup.estimate > 1.4'
  [[ $(fingerprint) == "$before" ]]
  expect 0 autobuild check --budget 15s
  said 'The gain holds'
}

case_a_program_that_cannot_run_beside_itself_runs_alone() {
  # Only one process at a time can have the name of a socket.
  busy_job <<END
struct sockaddr_un name = {AF_UNIX, "\0interleaving-test-$$"};
if (bind(socket(AF_UNIX, SOCK_STREAM, 0), (void*)&name, sizeof name)) return 1;
END
  tune_in_turns --trials 2
  json '(.confirmation.interleaved | not) and .speedup.estimate > 1.4 and all(.trials[]; .status != "crashed")'
}

case_a_build_that_fails_only_once_is_not_forgiven() {
  [[ $(uname -m) == x86_64 ]] || skip 'an x86-64 processor'
  # Only a trial targets this processor. What it writes in the cache folder stays for later runs.
  busy_job <<END
#ifdef __SSSE3__
if (open("$XDG_CACHE_HOME/failed-once", O_CREAT | O_EXCL, 0600) >= 0) puts("wrong");
#endif
END
  tune_in_turns --trials 1
  [[ $(grep -c '^ *wrong$' .autobuild/logs/trial-01.log) == 1 ]]
  json '.winner == null and .trials[0].status == "wrong-output"'
}
