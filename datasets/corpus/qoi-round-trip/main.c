// Encodes and decodes a picture of flat, shaded and noisy bands.
#define QOI_IMPLEMENTATION
#include <qoi.h>

enum { ROUNDS = 45, SIDE = 256 };
static unsigned char pixels[SIDE * SIDE * 4];

int main(void) {
  for (int i = 0; i < SIDE * SIDE * 4; i++) {
    int band = i / 148 % 4;
    pixels[i] = i % 4 == 3 ? 255 : i / 4 % SIDE * (band > 0) + lrand48() % (1 + band * band * band / 2);
  }
  qoi_desc picture = {SIDE, SIDE, 4, QOI_SRGB};
  int length = 0, equal = 0;
  for (int round = 0; round < ROUNDS; round++) {
    void* packed = qoi_encode(pixels, &picture, &length);
    void* restored = qoi_decode(packed, length, &picture, 4);
    equal += memcmp(restored, pixels, sizeof pixels) == 0;
    free(restored);
    free(packed);
  }
  printf("%d bytes, %d equal\n", length, equal);
}
