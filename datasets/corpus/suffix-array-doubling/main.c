// Builds suffix arrays of repetitive DNA by prefix doubling with counting sorts, and finds the longest
// repeat.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { TEXTS = 8, N = 100000 };
static uint8_t text[N];
static int order[N], rank[N], scratch[N], count[N + 1];

static uint32_t next_random(void) {
  static uint64_t state = 1195047446u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

static void sort_by_rank(int classes) {
  memset(count, 0, (classes + 1) * sizeof *count);
  for (int i = 0; i < N; i++) count[rank[i] + 1]++;
  for (int c = 0; c < classes; c++) count[c + 1] += count[c];
  for (int i = 0; i < N; i++) order[count[rank[scratch[i]]]++] = scratch[i];
}

static int rank_at(int i) { return i < N ? rank[i] : -1; }

static void build(void) {
  int classes = 4;
  for (int i = 0; i < N; i++) {
    rank[i] = text[i];
    scratch[i] = i;
  }
  sort_by_rank(classes);
  for (int span = 1; classes < N; span *= 2) {
    int filled = 0;
    for (int i = N - span; i < N; i++) scratch[filled++] = i;
    for (int i = 0; i < N; i++) {
      if (order[i] >= span) scratch[filled++] = order[i] - span;
    }
    sort_by_rank(classes);
    scratch[order[0]] = 0;
    classes = 1;
    for (int i = 1; i < N; i++) {
      int a = order[i - 1], b = order[i];
      if (rank[a] != rank[b] || rank_at(a + span) != rank_at(b + span)) classes++;
      scratch[b] = classes - 1;
    }
    memcpy(rank, scratch, sizeof rank);
  }
}

static int longest_repeat(void) {
  int longest = 0;
  for (int i = 0, shared = 0; i < N; i++) {
    if (rank[i] == 0) {
      shared = 0;
      continue;
    }
    int j = order[rank[i] - 1];
    while (i + shared < N && j + shared < N && text[i + shared] == text[j + shared]) shared++;
    if (shared > longest) longest = shared;
    if (shared > 0) shared--;
  }
  return longest;
}

int main(void) {
  unsigned digest = 0;
  int repeats = 0;
  for (int t = 0; t < TEXTS; t++) {
    for (int i = 0; i < N; i++) text[i] = i > 999 && rnd(20) ? text[i - 1000] : rnd(4);
    build();
    repeats += longest_repeat();
    for (int i = 0; i < N; i++) digest = digest * 33 + order[i];
  }
  printf("repeats %d\norder %08x\n", repeats, digest);
  return 0;
}
