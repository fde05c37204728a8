// Unmixes a hyperspectral image into material abundances by multiplicative non-negative updates.
#include <stdint.h>
#include <stdio.h>

enum { UPDATES = 2, BANDS = 128, PIXELS = 1024, MATERIALS = 48 };
static float image[BANDS][PIXELS], model[BANDS][PIXELS], spectra[BANDS][MATERIALS];
static float abundance[MATERIALS][PIXELS], gain[MATERIALS][PIXELS];

static uint32_t next_random(void) {
  static uint64_t state = 3858050232u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

static double uniform(void) { return next_random() / 4294967296.0; }

static void predict(void) {
  for (int p = 0; p < PIXELS; p++) {
    for (int b = 0; b < BANDS; b++) {
      model[b][p] = 1e-3f;
      for (int m = 0; m < MATERIALS; m++) model[b][p] += spectra[b][m] * abundance[m][p];
    }
  }
}

static void correct(void) {
  for (int p = 0; p < PIXELS; p++) {
    for (int b = 0; b < BANDS; b++) model[b][p] = image[b][p] / model[b][p];
  }
  for (int p = 0; p < PIXELS; p++) {
    for (int m = 0; m < MATERIALS; m++) {
      gain[m][p] = 0;
      for (int b = 0; b < BANDS; b++) gain[m][p] += spectra[b][m] * model[b][p];
      abundance[m][p] *= gain[m][p];
    }
  }
}

int main(void) {
  for (int b = 0; b < BANDS; b++) {
    for (int m = 0; m < MATERIALS; m++) spectra[b][m] = (float)(2 * uniform() / BANDS);
    for (int p = 0; p < PIXELS; p++) image[b][p] = (float)uniform();
  }
  for (int m = 0; m < MATERIALS; m++) {
    for (int p = 0; p < PIXELS; p++) abundance[m][p] = 1;
  }
  for (int update = 0; update < UPDATES; update++) {
    predict();
    correct();
  }
  double squares = 0;
  for (int m = 0; m < MATERIALS; m++) {
    for (int p = 0; p < PIXELS; p++) squares += abundance[m][p] * abundance[m][p];
  }
  printf("abundance energy %.4e\n", squares);
  return 0;
}
