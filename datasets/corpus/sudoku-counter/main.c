// Counts the solutions of thinned-out Sudoku grids by backtracking on the most constrained cell.
#include <stdint.h>
#include <stdio.h>

enum { PUZZLES = 690, MAX_SOLUTIONS = 40 };
static int grid[81], solutions;
static unsigned in_row[9], in_column[9], in_box[9];
static long nodes;

static uint32_t next_random(void) {
  static uint32_t state = 2769834203u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

static int box_of(int cell) { return cell / 27 * 3 + cell % 9 / 3; }

static void toggle(int cell, int digit) {
  in_row[cell / 9] ^= 1u << digit;
  in_column[cell % 9] ^= 1u << digit;
  in_box[box_of(cell)] ^= 1u << digit;
  grid[cell] ^= digit;
}

static unsigned candidates(int cell) {
  return ~(in_row[cell / 9] | in_column[cell % 9] | in_box[box_of(cell)]) & 0x3feu;
}

static int count_bits(unsigned bits) {
  int n = 0;
  for (; bits; bits &= bits - 1) n++;
  return n;
}

static void search(void) {
  int chosen = -1, fewest = 10;
  nodes++;
  for (int cell = 0; cell < 81 && fewest > 1; cell++) {
    if (grid[cell]) continue;
    int options = count_bits(candidates(cell));
    if (options < fewest) {
      fewest = options;
      chosen = cell;
    }
  }
  if (chosen < 0) {
    solutions++;
    return;
  }
  unsigned open = candidates(chosen);
  for (int digit = 1; digit <= 9 && solutions < MAX_SOLUTIONS; digit++) {
    if (!(open >> digit & 1)) continue;
    toggle(chosen, digit);
    search();
    toggle(chosen, digit);
  }
}

int main(void) {
  int total = 0;
  for (int puzzle = 0; puzzle < PUZZLES; puzzle++) {
    for (int cell = 0; cell < 81; cell++) {
      if (grid[cell]) toggle(cell, grid[cell]);
    }
    for (int cell = 0; cell < 81; cell++) {
      if (rnd(100) < 40) toggle(cell, (cell / 9 * 3 + cell / 27 + cell % 9 + puzzle) % 9 + 1);
    }
    solutions = 0;
    search();
    total += solutions;
  }
  printf("solutions %d\nnodes %ld\n", total, nodes);
  return 0;
}
