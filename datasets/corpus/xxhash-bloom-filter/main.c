// Puts short keys of mixed lengths through a Bloom filter, with XXH32 and XXH64.
#include <stdio.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { ROUNDS = 1800000, TEXT = 60000, BITS = 1 << 22 };
static unsigned char text[TEXT + 64], filter[BITS / 8];

int main(void) {
  for (int i = 0; i < TEXT; i++) text[i] = 'a' + lrand48() % 26;
  long seen = 0;
  for (unsigned round = 0; round < ROUNDS; round++) {
    const unsigned char* key = text + round * 7919 % TEXT;
    size_t length = 3 + (round * 2654435761U >> 27);
    XXH64_hash_t place = XXH64(key, length, 0), stride = XXH32(key, length, 1);
    int known = 1;
    for (int probe = 0; probe < 3; probe++, place += stride) {
      known &= filter[place % BITS / 8] >> place % 8;
      filter[place % BITS / 8] |= 1 << place % 8;
    }
    seen += known;
  }
  printf("%ld seen before\n", seen);
}
