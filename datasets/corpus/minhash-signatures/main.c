// Estimates the similarity of successive document revisions from MinHash signatures.
#include <stdint.h>
#include <stdio.h>

enum { REVISIONS = 570, TOKENS = 1000, HASHES = 128 };
static uint32_t tokens[TOKENS], salts[HASHES], signature[HASHES], earlier[HASHES];

static uint32_t next_random(void) {
  static uint64_t state = 2031554852u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

static uint32_t scramble(uint32_t h) {
  h = (h ^ h >> 15) * 0x9e3779b1u;
  h = (h << 11 | h >> 21) * 0x7a3c5d27u;
  return h ^ h >> 14;
}

static void sign(void) {
  for (int h = 0; h < HASHES; h++) signature[h] = UINT32_MAX;
  for (int t = 0; t + 2 < TOKENS; t++) {
    uint32_t shingle = (tokens[t] * 8191 + tokens[t + 1]) * 8191 + tokens[t + 2];
    for (int h = 0; h < HASHES; h++) {
      uint32_t value = scramble(shingle ^ salts[h]);
      signature[h] = value < signature[h] ? value : signature[h];
    }
  }
}

int main(void) {
  for (int h = 0; h < HASHES; h++) salts[h] = scramble(rnd(1 << 30));
  for (int t = 0; t < TOKENS; t++) tokens[t] = rnd(5000);
  int agreeing = 0;
  uint32_t digest = 0;
  for (int revision = 0; revision < REVISIONS; revision++) {
    for (int edit = 0; edit < 25; edit++) {
      int at = rnd(TOKENS);
      tokens[at] = rnd(5000);
    }
    sign();
    for (int h = 0; h < HASHES; h++) {
      agreeing += signature[h] == earlier[h];
      digest += signature[h];
      earlier[h] = signature[h];
    }
  }
  printf("agreeing hashes %d\ndigest %08x\n", agreeing, digest);
  return 0;
}
