// Solves 0/1 knapsack instances by dynamic programming and recovers the chosen items.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { INSTANCES = 19, ITEMS = 160, MAX_CAPACITY = 20000 };
static int weight[ITEMS], profit[ITEMS], rows[2][MAX_CAPACITY + 1];
static uint8_t taken[ITEMS][MAX_CAPACITY + 1];

static uint32_t next_random(void) {
  static uint32_t state = 3639865219u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

static void add_item(const int* restrict before, int* restrict after, uint8_t* restrict took, int item,
                     int capacity) {
  int w = weight[item], p = profit[item];
  for (int c = 0; c < w; c++) {
    after[c] = before[c];
    took[c] = 0;
  }
  for (int c = w; c <= capacity; c++) {
    int with = before[c - w] + p, without = before[c];
    took[c] = with > without;
    after[c] = with > without ? with : without;
  }
}

static int count_chosen(int capacity) {
  int chosen = 0;
  for (int i = ITEMS - 1; i >= 0; i--) {
    if (taken[i][capacity]) {
      capacity -= weight[i];
      chosen++;
    }
  }
  return chosen;
}

int main(void) {
  long total = 0, chosen = 0;
  for (int instance = 0; instance < INSTANCES; instance++) {
    int capacity = MAX_CAPACITY - rnd(5000);
    for (int i = 0; i < ITEMS; i++) {
      weight[i] = 20 + rnd(500);
      profit[i] = weight[i] + rnd(200);
    }
    memset(rows, 0, sizeof rows);
    for (int i = 0; i < ITEMS; i++) add_item(rows[i % 2], rows[1 - i % 2], taken[i], i, capacity);
    total += rows[ITEMS % 2][capacity];
    chosen += count_chosen(capacity);
  }
  printf("profit %ld\nitems %ld\n", total, chosen);
  return 0;
}
