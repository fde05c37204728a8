// Scales a picture down and up again with cubic filters.
#include <stdio.h>
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_STATIC
#include <stb/stb_image_resize.h>

enum { ROUNDS = 13, LARGE = 400, SMALL = 173 };
static unsigned char large[LARGE * LARGE * 3], small[SMALL * SMALL * 3];

int main(void) {
  for (int i = 0; i < LARGE * LARGE * 3; i++) large[i] = (i / 60 ^ i / (LARGE * 60)) * 37;
  for (int round = 0; round < ROUNDS; round++) {
    stbir_resize_uint8(large, LARGE, LARGE, 0, small, SMALL, SMALL, 0, 3);
    stbir_resize_uint8(small, SMALL, SMALL, 0, large, LARGE, LARGE, 0, 3);
  }
  long sum = 0;
  for (int i = 0; i < SMALL * SMALL * 3; i++) sum += small[i];
  printf("mean %.2f\n", (double)sum / sizeof small);
}
