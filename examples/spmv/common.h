// Arguments, errors and memory. Like the other shared headers, this is both C and C++, for CUDA's sake.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The sum of two such numbers still fits an int.
enum { largest = 1000000000 };

__attribute__((noreturn)) static inline void refuse(const char* subject, const char* reason) {
  fprintf(stderr, "%s: %s\n", subject, reason);
  exit(2);
}

static inline int whole_number(const char* text, int least) {
  char* end = NULL;
  const long number = strtol(text, &end, 10);
  if (end == text || *end != 0 || number < least || number > largest)
    refuse(text, least > 0 ? "expected a number from 1 to 10^9" : "expected a number from 0 to 10^9");
  return (int)number;
}

// Never empty, since OpenCL has no empty buffers.
static inline void* zeros(size_t count, size_t size) {
  void* data = calloc(count + 1, size);
  if (data != NULL) return data;
  fputs("out of memory\n", stderr);
  exit(1);
}
