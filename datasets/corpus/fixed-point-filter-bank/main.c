// Splits a 16-bit signal into bands with fixed-point FIR filters and measures each band's level.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 930, BANDS = 8, TAPS = 96, SAMPLES = 2048 };
static int16_t taps[BANDS][TAPS], samples[SAMPLES + TAPS], band[SAMPLES];

static uint32_t next_random(void) {
  static uint32_t state = 1431222601u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

static void design(void) {
  for (int b = 0; b < BANDS; b++) {
    for (int t = 0; t < TAPS; t++) {
      int window = t < TAPS / 2 ? t + 1 : TAPS - t;
      taps[b][t] = (int16_t)(t / (b + 1) % 2 ? 20 * window : -20 * window);
    }
  }
}

static int16_t saturate(int value) {
  if (value > INT16_MAX) return INT16_MAX;
  if (value < INT16_MIN) return INT16_MIN;
  return (int16_t)value;
}

static void filter(const int16_t* weights) {
  for (int i = 0; i < SAMPLES; i++) {
    int sum = 0;
    for (int t = 0; t < TAPS; t++) sum += weights[t] * samples[i + t];
    band[i] = saturate(sum / 4096);
  }
}

int main(void) {
  long level[BANDS] = {0};
  design();
  for (int block = 0; block < BLOCKS; block++) {
    memcpy(samples, samples + SAMPLES, TAPS * sizeof *samples);
    for (int i = TAPS; i < SAMPLES + TAPS; i++)
      samples[i] = (int16_t)(samples[i - 1] / 2 + rnd(16001) - 8000);
    for (int b = 0; b < BANDS; b++) {
      filter(taps[b]);
      for (int i = 0; i < SAMPLES; i++) level[b] += abs(band[i]);
    }
  }
  for (int b = 0; b < BANDS; b += 2) printf("bands %d-%d: %ld %ld\n", b, b + 1, level[b], level[b + 1]);
  return 0;
}
