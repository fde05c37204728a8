// Estimates motion between video frames by exhaustive block matching on absolute differences.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 5, WIDTH = 352, HEIGHT = 288, BLOCK = 16, RANGE = 12 };
static uint8_t reference[HEIGHT * WIDTH], current[HEIGHT * WIDTH];
static long residual, travel;

static uint32_t next_random(void) {
  static uint64_t state = 3763063806u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

static int difference(const uint8_t* a, const uint8_t* b, int give_up) {
  int sum = 0;
  for (int y = 0; y < BLOCK && sum < give_up; y++, a += WIDTH, b += WIDTH) {
    for (int x = 0; x < BLOCK; x++) sum += abs(a[x] - b[x]);
  }
  return sum;
}

static void match(int x, int y) {
  int best = INT32_MAX, distance = 0;
  for (int dy = -RANGE; dy <= RANGE; dy++) {
    for (int dx = -RANGE; dx <= RANGE; dx++) {
      int cost = difference(&current[y * WIDTH + x], &reference[(y + dy) * WIDTH + x + dx], best);
      if (cost < best) {
        best = cost;
        distance = abs(dx) + abs(dy);
      }
    }
  }
  residual += best;
  travel += distance;
}

static void pan(void) {
  int shift = rnd(8) * WIDTH;
  shift += rnd(8);
  memcpy(reference, current, sizeof reference);
  for (int i = 0; i < HEIGHT * WIDTH; i++) current[i] = reference[(i + shift) % (HEIGHT * WIDTH)] ^ rnd(8);
}

int main(void) {
  for (int i = 1; i < HEIGHT * WIDTH; i++) current[i] = current[i - 1] * 3 / 4 + rnd(64);
  for (int frame = 0; frame < FRAMES; frame++) {
    pan();
    for (int y = BLOCK; y < HEIGHT - BLOCK; y += BLOCK) {
      for (int x = BLOCK; x < WIDTH - BLOCK; x += BLOCK) match(x, y);
    }
  }
  printf("residual %ld\nmotion %ld\n", residual, travel);
  return 0;
}
