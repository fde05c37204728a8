// Finds edges in 8-bit frames: a median filter, Sobel gradients and a threshold.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t next_random(void) {
  static uint32_t state = 1613288499u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

enum { FRAMES = 40 };

static uint8_t lower(uint8_t a, uint8_t b) { return a < b ? a : b; }
static uint8_t upper(uint8_t a, uint8_t b) { return a > b ? a : b; }

static void denoise(const uint8_t* in, uint8_t* out, int count) {
  for (int i = 1; i < count - 1; i++)
    out[i] = upper(lower(in[i - 1], in[i]), lower(upper(in[i - 1], in[i]), in[i + 1]));
}

static void sobel(const uint8_t* in, uint8_t* out, int width, int height) {
  for (int y = 1; y < height - 1; y++) {
    const uint8_t *a = in + (y - 1) * width, *b = a + width, *c = b + width;
    for (int x = 1; x < width - 1; x++) {
      int gx = a[x + 1] - a[x - 1] + 2 * (b[x + 1] - b[x - 1]) + c[x + 1] - c[x - 1];
      int gy = c[x - 1] - a[x - 1] + 2 * (c[x] - a[x]) + c[x + 1] - a[x + 1];
      int size = abs(gx) + abs(gy);
      out[y * width + x] = size > 255 ? 255 : size;
    }
  }
}

int main(void) {
  int width = 803, height = 601, count = width * height;
  uint8_t* image = calloc(3, count);
  if (!image) return 1;
  uint8_t *clean = image + count, *edges = clean + count;
  for (int i = 0; i < count; i++) image[i] = (i % width / 40 + i / width / 30) % 2 * 90 + rnd(30);
  long strong = 0;
  for (int frame = 0; frame < FRAMES; frame++) {
    denoise(image, clean, count);
    sobel(clean, edges, width, height);
    int found = 0;
    for (int i = 0; i < count; i++) {
      found += edges[i] > 120;
      image[i] += edges[i] >> 6;
    }
    strong += found;
  }
  printf("edge pixels %ld\n", strong);
  free(image);
  return 0;
}
