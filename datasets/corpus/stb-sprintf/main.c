// Formats rows of integers, reals and words.
#include <stdio.h>
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_sprintf.h>

enum { ROUNDS = 140000 };

int main(void) {
  const char* towns[] = {"Lund", "Columbus", "Porto Alegre", "Kyoto", "Accra"};
  unsigned digest = 0;
  for (unsigned row = 1; row <= ROUNDS; row++) {
    char line[160];
    unsigned key = row * 2654435761U;
    int length = stbsp_snprintf(line, sizeof line, "%8u %-14s %08x %10.3f %g", row, towns[key % 5], key,
                                key / 4096.0, 1.0 / row);
    digest = digest * 131 + line[key % length] + length;
  }
  printf("%u\n", digest);
}
