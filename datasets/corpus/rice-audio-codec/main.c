// Codes audio frames losslessly with a second-order predictor and Rice codes, and decodes them again.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "bits.h"

enum { FRAMES = 520, SAMPLES = 4096, SHIFT = 5 };
static int input[SAMPLES], output[SAMPLES];
static uint8_t buffer[SAMPLES * 8];

static uint32_t next_random(void) {
  static uint64_t state = 1378547398u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

static size_t encode(void) {
  BitStream stream = {buffer, 0};
  memset(buffer, 0, sizeof buffer);
  for (int i = 2; i < SAMPLES; i++) {
    unsigned residual = fold_sign(input[i] - 2 * input[i - 1] + input[i - 2]);
    for (unsigned q = residual >> SHIFT; q > 0; q--) put_bit(&stream, 1);
    put_bit(&stream, 0);
    for (int b = 0; b < SHIFT; b++) put_bit(&stream, residual >> b & 1);
  }
  return stream.position;
}

static void decode(void) {
  BitStream stream = {buffer, 0};
  for (int i = 2; i < SAMPLES; i++) {
    unsigned residual = 0;
    while (get_bit(&stream)) residual += 1u << SHIFT;
    for (int b = 0; b < SHIFT; b++) residual |= get_bit(&stream) << b;
    output[i] = unfold_sign(residual) + 2 * output[i - 1] - output[i - 2];
  }
}

int main(void) {
  size_t bits = 0;
  int intact = 0;
  for (int frame = 0; frame < FRAMES; frame++) {
    for (int i = 2; i < SAMPLES; i++)
      input[i] = (input[i - 1] * 250 - input[i - 2] * 124) / 128 + rnd(33) - 16;
    bits += encode();
    decode();
    intact += memcmp(input, output, sizeof input) == 0;
  }
  printf("bits %zu\nintact frames %d\n", bits, intact);
  return 0;
}
