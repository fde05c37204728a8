# Built by Clang, for libFuzzer, and only by `scripts/test --full`.
find_program(FUZZ_COMPILER clang++-19)
set(sources
  tests/fuzz/parsers.cpp compilers/wrapper/command_line.cpp compilers/wrapper/response_file.cpp
  compilers/wrapper/rewrite.cpp tuner/verification/figures.cpp tuner/verification/masks.cpp support/pattern.cpp)
set(fuzzer ${PROJECT_BINARY_DIR}/tests/fuzz-parsers)
add_custom_target(fuzz
  COMMAND ${FUZZ_COMPILER} -std=c++20 -O1 -g -I. -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
          -D_GLIBCXX_ASSERTIONS ${sources} -lre2 -o ${fuzzer}
  COMMAND ${fuzzer} -seed=1 -max_total_time=60 -max_len=200 -verbosity=0 -artifact_prefix=${PROJECT_BINARY_DIR}/
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL VERBATIM)
