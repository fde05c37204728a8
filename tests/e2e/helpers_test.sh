# shellcheck shell=bash
# The helpers must be able to fail.

fails() { if ("$@") 2>/dev/null; then false; fi; }

case_json_needs_a_document() {
  fails json true
  echo '{"a": 1}' >"$OUT"
  json '.a == 1'
  fails json '.a == 2'
  fails json '.b[]?'
}

case_not_takes_only_no_for_an_answer() {
  not false
  fails not true
  fails not grep -q word missing-file
  fails not missing-command
  fails not built_by_clang missing-file
}

case_an_attempt_fails_if_autobuild_crashes() {
  plain_project
  mkdir "$SCRATCH/bin"
  printf '%s\n' '#!/bin/sh' "echo '{\"trial\": {\"status\": \"ok\"}}'" 'exit 134' >"$SCRATCH/bin/autobuild"
  chmod +x "$SCRATCH/bin/autobuild"
  PATH=$SCRATCH/bin:$PATH fails attempt ok "$GCC"
}
