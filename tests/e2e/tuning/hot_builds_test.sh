# shellcheck shell=bash disable=SC2016
# Trials that compile only the hot sources.

# The time goes to a template that is compiled into hot.cpp, which also prints a cost that is lower under Clang.
# It takes that time only while it is sampled, which keeps these cases quick.
# cold1.cpp takes five seconds to build, and leaves a mark each time. Standard input is more of that file.
slow_to_build() {
  echo 'template <class T> T spin(T x) { while (getenv("AUTOBUILD_SAMPLES") && clock() < 1000000) for (volatile int j = 0; j < 99999; j = j + 1) {} return x; }' >spin.hpp
  printf '%s\n' '#include <cstdio>' '#include <cstdlib>' '#include <ctime>' '#include "spin.hpp"' 'int cold1();' 'int main() { printf("sum %d\n", spin(cold1()));' \
    '#ifdef __clang__' 'puts("cost 5.0");' '#elif defined __OPTIMIZE__' 'puts("cost 8.0");' '#else' 'puts("cost 10.0");' '#endif' '}' >hot.cpp
  for number in 2 3 4 5; do echo "int cold$number() { return $number; }" >"cold$number.cpp"; done
  printf '%s\n' 'int cold1() {' "$(cat)" 'return 1; }' >cold1.cpp
  printf '%s\n' 'app: hot.o cold1.o cold2.o cold3.o cold4.o cold5.o' $'\tg++ $^ -o $@' 'cold1.o: cold1.cpp' \
    $'\tsleep 5; echo built >>$(SHARED)/cold; g++ -c $<' >Makefile
  settings "{metric: {pattern: \"cost ([0-9.]+)\", better: \"lower\"}, writable: [env.SHARED], budget: \"5m\",
             compilers: [\"$GCC\", \"$CLANG\"]}"
}

case_cold_files_are_compiled_only_for_the_finalist() {
  slow_to_build </dev/null
  expect 0 autobuild tune --trials 6 --json
  said 'trials compile only the 1 of 6 files'
  json ".winner.toolchain == \"$CLANG\" and (.trials | length) == 6 and (.speedup.estimate | round) == 2"
  # They are the baseline and the finalist.
  [[ $(wc -l <"$SHARED/cold") == 2 ]]
  json '.counters.sources | index("llvm")'
  autobuild exec -- make
  built_by_clang cold1.o
  ./app | grep -q 'cost 5'
}

case_a_finalist_that_is_wrong_in_a_cold_file_gives_way() {
  slow_to_build <<<$'#ifdef __clang__\nreturn 2;\n#endif'
  expect 0 autobuild tune --trials 6 --json
  said 'trials compile only'
  json ".winner.toolchain == \"$GCC\" and (.speedup.estimate * 100 | round) == 125"
}
