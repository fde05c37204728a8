// sort METHOD N KEYS: sorts a million numbers below KEYS, in lists of N.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { total = 1 << 20 };

static unsigned* spare;
static unsigned* counts;
static size_t keys;

static void insertion(unsigned* list, size_t n) {
  for (size_t i = 1; i < n; ++i) {
    const unsigned key = list[i];
    size_t at = i;
    for (; at > 0 && list[at - 1] > key; --at) list[at] = list[at - 1];
    list[at] = key;
  }
}

static void merge(unsigned* list, size_t n) {
  if (n < 2) return;
  const size_t half = n / 2;
  merge(list, half);
  merge(list + half, n - half);
  memcpy(spare, list, half * sizeof *list);
  for (size_t left = 0, right = half, at = 0; left < half;)
    list[at++] = right < n && list[right] < spare[left] ? list[right++] : spare[left++];
}

// Moves the list into the order of the digit that `shift` and `mask` pick, of which there are `digits`.
static void by_digit(unsigned* list, size_t n, unsigned shift, unsigned mask, size_t digits) {
  memset(counts, 0, digits * sizeof *counts);
  for (size_t i = 0; i < n; ++i) ++counts[list[i] >> shift & mask];
  for (size_t digit = 0, before = 0; digit < digits; ++digit) {
    const unsigned count = counts[digit];
    counts[digit] = before;
    before += count;
  }
  for (size_t i = 0; i < n; ++i) spare[counts[list[i] >> shift & mask]++] = list[i];
  memcpy(list, spare, n * sizeof *list);
}

static void counting(unsigned* list, size_t n) { by_digit(list, n, 0, ~0U, keys); }

static void radix(unsigned* list, size_t n) {
  for (unsigned shift = 0; shift < 32; shift += 8) by_digit(list, n, shift, 255, 256);
}

int main(int argc, char** argv) {
  const size_t n = argc == 4 ? strtoul(argv[2], NULL, 10) : 0;
  keys = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
  if (n == 0 || keys == 0) return fputs("usage: sort METHOD N KEYS\n", stderr), 2;
  void (*const sort)(unsigned*, size_t) = strcmp(argv[1], "insertion") == 0  ? insertion
                                          : strcmp(argv[1], "counting") == 0 ? counting
                                          : strcmp(argv[1], "radix") == 0    ? radix
                                                                             : merge;
  unsigned* list = malloc(n * sizeof *list);
  spare = malloc(n * sizeof *spare);
  counts = malloc((keys + 256) * sizeof *counts);
  unsigned long long state = 1;
  unsigned long long checksum = 0;
  for (size_t done = 0; done < total; done += n) {
    for (size_t i = 0; i < n; ++i) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      list[i] = (state >> 32) * keys >> 32;
    }
    sort(list, n);
    for (size_t i = 0; i < n; ++i) checksum += (i + 1) * list[i];
  }
  printf("checksum %llu\n", checksum);
  free(list);
  return 0;
}
