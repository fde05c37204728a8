// Rasterises outlines of quadratic curves, with anti-aliasing.
#include <stdio.h>
#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <stb/stb_truetype.h>

enum { ROUNDS = 1900, SIDE = 64, CURVES = 14 };

static short coordinate(void) { return (short)(40 + lrand48() % 940); }

int main(void) {
  long ink = 0;
  for (int round = 0; round < ROUNDS; round++) {
    stbtt_vertex outline[CURVES + 1] = {0};
    for (int i = 0; i <= CURVES; i++) {
      outline[i].type = i == 0 ? STBTT_vmove : STBTT_vcurve;
      outline[i].x = coordinate();
      outline[i].y = coordinate();
      outline[i].cx = coordinate();
      outline[i].cy = coordinate();
    }
    unsigned char pixels[SIDE * SIDE];
    stbtt__bitmap bitmap = {SIDE, SIDE, SIDE, pixels};
    stbtt_Rasterize(&bitmap, 0.35F, outline, CURVES + 1, 0.0625F, 0.0625F, 0, 0, 0, 0, 0, NULL);
    for (int i = 0; i < SIDE * SIDE; i++) ink += pixels[i];
  }
  printf("ink %.4e\n", (double)ink);
}
