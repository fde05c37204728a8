# shellcheck shell=bash
# shellcheck source=../safety/differential.sh
source "$SOURCE/tests/e2e/safety/differential.sh"

case_values_in_c() { check_every_option values; }
case_errno_and_traps_in_c() { check_every_option observers; }
case_an_interpreter_in_c() { check_every_option interpreter; }
case_a_shared_library_in_cxx() { check_every_option library; }
case_formulas_in_fortran() { check_every_option formulas; }
case_large_arrays_in_fortran() { check_every_option arrays; }
