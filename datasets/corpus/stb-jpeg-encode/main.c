// Encodes a noisy colour gradient as JPEG at several qualities.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

enum { ROUNDS = 15, SIDE = 384 };
static unsigned char pixels[SIDE * SIDE * 3];

static void count(void* bytes, void* data, int size) {
  (void)data;
  *(long*)bytes += size;
}

int main(void) {
  for (int i = 0; i < SIDE * SIDE * 3; i++)
    pixels[i] = i / 3 % SIDE * (1 + i % 3) / 4 + i / 3 / SIDE / 2 + lrand48() % 24;
  long bytes = 0;
  for (int round = 0; round < ROUNDS; round++)
    stbi_write_jpg_to_func(count, &bytes, SIDE, SIDE, 3, pixels, 60 + round % 36);
  printf("%ld bytes\n", bytes);
}
