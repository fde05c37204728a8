// Checksums pages with XXH3, whose inner loop follows the target's vector width.
#include <stdio.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { ROUNDS = 43000, PAGE = 16384, PAGES = 12 };
static unsigned char pages[PAGES][PAGE];

int main(void) {
  for (int i = 0; i < PAGES * PAGE; i++) pages[i / PAGE][i % PAGE] = lrand48();
  XXH64_hash_t digest = 0;
  for (int round = 0; round < ROUNDS; round++) {
    digest += XXH3_64bits(pages[round % PAGES], PAGE - digest % 64);
    pages[round % PAGES][digest % PAGE]++;
  }
  printf("%llx\n", (unsigned long long)digest);
}
