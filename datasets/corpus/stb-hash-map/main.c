// Counts visits to grid cells in a hash map, and forgets the busiest.
#include <stdio.h>
#include <stdlib.h>
#define STB_DS_IMPLEMENTATION
#include <stb/stb_ds.h>

enum { ROUNDS = 480000 };

int main(void) {
  struct {
    long key;
    int value;
  }* visits = NULL;
  long forgotten = 0;
  for (int step = 0; step < ROUNDS; step++) {
    long cell = lrand48() % 40000 * 4099;
    int count = hmget(visits, cell) + 1;
    if (count < 5) {
      hmput(visits, cell, count);
    } else {
      forgotten += hmdel(visits, cell);
    }
  }
  printf("%ld kept, %ld forgotten\n", hmlen(visits), forgotten);
}
