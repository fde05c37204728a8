// Keeps the regions of a cave up to date while its walls change.
#include <stdio.h>
#include <stdlib.h>
#define STB_CONNECTED_COMPONENTS_IMPLEMENTATION
#define STBCC_GRID_COUNT_X_LOG2 8
#define STBCC_GRID_COUNT_Y_LOG2 8
#include <stb/stb_connected_components.h>

enum { ROUNDS = 1400, SIDE = 256 };
static unsigned char walls[SIDE * SIDE];

int main(void) {
  for (int i = 0; i < SIDE * SIDE; i++) walls[i] = lrand48() % 100 < 36;
  stbcc_grid* cave = calloc(1, stbcc_grid_sizeof());
  stbcc_init_grid(cave, walls, SIDE, SIDE);
  int joined = 0;
  for (int round = 0; round < ROUNDS; round++) {
    int r = (int)lrand48(), x = r % SIDE, y = r / SIDE % SIDE;
    stbcc_update_grid(cave, x, y, round % 3 == 0);
    joined += stbcc_query_grid_node_connection(cave, x, y, y, x);
  }
  printf("%d joined\n", joined);
}
