// An interpreter, for the options that need a switch, calls, allocations and much memory. With an argument,
// it runs instructions that the tuning never saw.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned* volatile cell;

__attribute__((noinline)) static unsigned through_the_heap(unsigned value) {
  cell = malloc(sizeof *cell);
  if (cell == NULL) abort();
  *cell = value + 1;
  value = *cell;
  free(cell);
  return value;
}

int main(int argc, char** argv) {
  (void)argv;
  const unsigned kinds = argc > 1 ? 7 : 4;
  enum { heap_bytes = 40 << 20 };
  cell = malloc(heap_bytes);
  if (cell == NULL) abort();
  memset(cell, 1, heap_bytes);
  unsigned value = *cell;
  free(cell);
  for (unsigned step = 0; step < 20000; ++step) {
    switch ((step + value) % kinds) {
      case 0:
        value += step;
        break;
      case 1:
        value *= 2654435761U;
        break;
      case 2:
        value = through_the_heap(value);
        break;
      case 3:
        value ^= value >> 7U;
        break;
      case 4:
        value = value / (step | 1U) + 11;
        break;
      case 5:
        value = value << 3U | value >> 29U;
        break;
      default:
        value = ~value;
    }
  }
  printf("%u\n", value);
}
