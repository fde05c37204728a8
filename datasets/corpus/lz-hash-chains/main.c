// Compresses synthetic text with hash-chain LZ77, then expands it and compares.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { BLOCKS = 10, SIZE = 1 << 17, WINDOW = 1 << 15, BUCKETS = 1 << 13 };
static uint8_t text[SIZE], packed[2 * SIZE], restored[SIZE];
static int head[BUCKETS], previous[SIZE];

static uint32_t next_random(void) {
  static uint64_t state = 269673496u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

static void generate(void) {
  for (int at = 0; at < SIZE;) {
    int word = rnd(1 + rnd(900));
    for (int k = 0; k < 3 + word % 7 && at < SIZE; k++)
      text[at++] = 'a' + (word * (k + 3) + word / 26 * k) % 26;
    if (at < SIZE) text[at++] = ' ';
  }
}

static int insert(int at) {
  int bucket = (text[at] * 1089 + text[at + 1] * 33 + text[at + 2]) % BUCKETS;
  previous[at] = head[bucket];
  head[bucket] = at;
  return previous[at];
}

static int compress(void) {
  int out = 0;
  memset(head, -1, sizeof head);
  for (int at = 0; at < SIZE;) {
    int best = 0, distance = 0, from = at + 3 < SIZE ? insert(at) : -1;
    for (int tries = 0; from >= 0 && at - from < WINDOW && tries < 32; tries++, from = previous[from]) {
      int n = 0;
      while (n < 127 && at + n < SIZE && text[from + n] == text[at + n]) n++;
      if (n > best) {
        best = n;
        distance = at - from;
      }
    }
    if (best < 4) {
      packed[out++] = text[at++];
      continue;
    }
    packed[out++] = 128 | best;
    packed[out++] = distance & 255;
    packed[out++] = distance >> 8;
    for (int k = 1; k < best && at + k + 3 < SIZE; k++) insert(at + k);
    at += best;
  }
  return out;
}

static void expand(int size) {
  for (int in = 0, out = 0; in < size;) {
    int token = packed[in++];
    if (token < 128) {
      restored[out++] = token;
      continue;
    }
    int distance = packed[in] | packed[in + 1] << 8;
    in += 2;
    for (int k = 0; k < token - 128; k++, out++) restored[out] = restored[out - distance];
  }
}

int main(void) {
  int total = 0, intact = 0;
  for (int block = 0; block < BLOCKS; block++) {
    generate();
    int size = compress();
    expand(size);
    total += size;
    intact += memcmp(text, restored, SIZE) == 0;
  }
  printf("compressed bytes %d\nintact blocks %d\n", total, intact);
  return 0;
}
