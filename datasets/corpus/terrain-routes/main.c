// Computes cheapest routes over a height map with Dijkstra's algorithm.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "heap.h"

enum { SOURCES = 20, SIDE = 180, CELLS = SIDE * SIDE };
static int height[CELLS], best[CELLS];
static Entry storage[4 * CELLS];

static uint32_t next_random(void) {
  static uint32_t state = 2036468217u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

int entry_before(Entry a, Entry b) { return a.cost < b.cost; }

static void search(int source) {
  static const int dx[] = {1, -1, 0, 0}, dy[] = {0, 0, 1, -1};
  Heap heap = {storage, 0};
  for (int i = 0; i < CELLS; i++) best[i] = INT32_MAX;
  best[source] = 0;
  heap_push(&heap, (Entry){0, source});
  while (!heap_empty(&heap)) {
    Entry here = heap_pop(&heap);
    if (here.cost > best[here.cell]) continue;
    for (int d = 0; d < 4; d++) {
      int x = here.cell % SIDE + dx[d], y = here.cell / SIDE + dy[d];
      if (x < 0 || y < 0 || x >= SIDE || y >= SIDE) continue;
      int cell = y * SIDE + x, cost = here.cost + 1 + abs(height[cell] - height[here.cell]);
      if (cost < best[cell]) {
        best[cell] = cost;
        heap_push(&heap, (Entry){cost, cell});
      }
    }
  }
}

int main(void) {
  long total = 0;
  for (int i = 0; i < CELLS; i++) height[i] = rnd(50);
  for (int s = 0; s < SOURCES; s++) {
    search(rnd(CELLS));
    for (int i = 0; i < CELLS; i++) total += best[i];
  }
  printf("total cost %ld\n", total);
  return 0;
}
