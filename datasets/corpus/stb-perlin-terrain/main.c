// Sums octaves of Perlin noise into a height field.
#include <stdio.h>
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

enum { ROUNDS = 500, WIDTH = 512 };

int main(void) {
  double volume = 0;
  for (int row = 0; row < ROUNDS; row++) {
    for (int column = 0; column < WIDTH; column++) {
      float x = (float)column / 64, y = (float)row / 64;
      volume +=
          stb_perlin_ridge_noise3(x, y, 0.5F, 2, 0.5F, 1, 5) + stb_perlin_fbm_noise3(x, y, 7.25F, 2, 0.5F, 4);
    }
  }
  printf("volume %.4e\n", volume);
}
