// Linked into a program for the option heap=huge. It asks for huge pages under the heap and the static
// arrays, and keeps freed memory for the next allocation, which saves page faults and misses in the TLB.

#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

// From the linker.
extern char __bss_start[];
extern char _end[];

// This reserves only address space, and a page takes memory when it is first touched. What does not fit is
// allocated as usual.
static const size_t reserve = (size_t)1 << 30;

static void advise(char* start, const char* end) {
  const uintptr_t huge_page = (uintptr_t)2 << 20;
  char* aligned = start + (-(uintptr_t)start & (huge_page - 1));
  if (aligned < end) madvise(aligned, (size_t)(end - aligned), MADV_HUGEPAGE);
}

__attribute__((constructor(101))) static void use_huge_pages(void) {
  enum { usual_mappings = 65536, largest_threshold = 32 << 20 };
  advise(__bss_start, _end);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_MMAP_THRESHOLD, largest_threshold);
  mallopt(M_MMAP_MAX, 0);
  char* volatile heap = malloc(reserve);
  if (heap != NULL) advise(heap, heap + reserve);
  free(heap);
  mallopt(M_MMAP_MAX, usual_mappings);
}
