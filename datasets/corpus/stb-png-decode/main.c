// Inflates and unfilters a PNG picture of shaded tiles.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#include <stb/stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

enum { ROUNDS = 140, SIDE = 128 };
static unsigned char pixels[SIDE * SIDE * 4];

int main(void) {
  for (int i = 0; i < SIDE * SIDE * 4; i++)
    pixels[i] = (i / 4 % SIDE / 9) * (i / 4 / SIDE / 5) + i % 4 * 50 + (lrand48() % 5 == 0);
  int length, width, height, channels;
  unsigned char* file = stbi_write_png_to_mem(pixels, 4 * SIDE, SIDE, SIDE, 4, &length);
  int equal = 0;
  for (int round = 0; round < ROUNDS; round++) {
    unsigned char* decoded = stbi_load_from_memory(file, length, &width, &height, &channels, 4);
    equal += memcmp(decoded, pixels, sizeof pixels) == 0;
    stbi_image_free(decoded);
  }
  printf("%d bytes, %d equal\n", length, equal);
}
