// Deflates a synthetic server log.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

enum { ROUNDS = 10, SIZE = 200000 };
static char text[SIZE + 100];

int main(void) {
  for (int at = 0; at < SIZE;) {
    long r = lrand48();
    at += sprintf(text + at, "%s /item/%ld user%ld status=%ld\n", r & 1 ? "GET" : "POST", r % 977,
                  r / 977 % 53, 200 + r % 3 * 100);
  }
  unsigned digest = 0;
  for (int round = 0; round < ROUNDS; round++) {
    int length;
    unsigned char* packed = stbi_zlib_compress((unsigned char*)text, SIZE - round, &length, 8);
    for (int i = 0; i < length; i += 7) digest = digest * 31 + packed[i];
    free(packed);
  }
  printf("%u\n", digest);
}
