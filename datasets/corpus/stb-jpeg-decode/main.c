// Decodes a JPEG picture of rings, without the library's hand-written SIMD.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_JPEG
#define STBI_NO_SIMD
#include <stb/stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

enum { ROUNDS = 50, SIDE = 256 };
static unsigned char pixels[SIDE * SIDE * 3], file[1 << 20];

static void keep(void* length, void* data, int size) {
  memcpy(file + *(int*)length, data, size);
  *(int*)length += size;
}

int main(void) {
  for (int i = 0; i < SIDE * SIDE * 3; i++) {
    int x = i / 3 % SIDE, y = i / 3 / SIDE;
    pixels[i] = (x * x + y * y) / (40 + 30 * (i % 3));
  }
  int length = 0, width, height, channels;
  stbi_write_jpg_to_func(keep, &length, SIDE, SIDE, 3, pixels, 85);
  long sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    unsigned char* decoded = stbi_load_from_memory(file, length, &width, &height, &channels, 3);
    for (int i = 0; i < width * height * 3; i += 61) sum += decoded[i];
    stbi_image_free(decoded);
  }
  printf("%ld\n", sum);
}
