// Compresses texture blocks to DXT5.
#include <stdio.h>
#include <string.h>
#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

enum { ROUNDS = 25, BLOCKS = 4000 };
static unsigned char blocks[BLOCKS][64];

int main(void) {
  for (int block = 0; block < BLOCKS; block++) {
    long colour = lrand48();
    for (int i = 0; i < 64; i++)
      blocks[block][i] = (colour >> i % 4 * 7 & 127) + i * (block % 3) / 2 + lrand48() % 20;
  }
  unsigned digest = 0;
  for (int i = 0; i < ROUNDS * BLOCKS; i++) {
    unsigned char packed[16];
    stb_compress_dxt_block(packed, blocks[i % BLOCKS], 1, STB_DXT_HIGHQUAL);
    digest = digest * 33 + packed[i % 16];
  }
  printf("%u\n", digest);
}
