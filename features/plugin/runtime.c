// Compiled to bitcode and copied into every instrumented file, so that no link line needs a library.
// Each thread counts in memory of its own, since threads that share a counter slow each other tenfold.

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// The plugin fills these in. Each line of the description that starts with a digit is the next block's.
extern const uint64_t autobuild_blocks;
extern const char* const autobuild_description;

// Beyond this many, threads share counters and may lose counts, which bounds the memory.
enum { most_threads = 256 };

static uint64_t* counters_of[most_threads];
static unsigned threads;

static size_t counter_bytes(void) { return autobuild_blocks * sizeof(uint64_t); }

// This avoids malloc, which the program may have replaced with an instrumented one.
uint64_t* autobuild_new_counters(void) {
  uint64_t** slot = &counters_of[__atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED) % most_threads];
  if (*slot == NULL) {
    void* memory = mmap(NULL, counter_bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) abort();
    *slot = memory;
  }
  return *slot;
}

// A forked child must not report its parent's work again.
static void forget_counts(void) {
  for (unsigned thread = 0; thread < most_threads; ++thread) {
    if (counters_of[thread] != NULL) memset(counters_of[thread], 0, counter_bytes());
  }
}

__attribute__((constructor(101))) static void start_counting(void) {
  pthread_atfork(NULL, NULL, forget_counts);
}

static unsigned long long runs_of(size_t block) {
  unsigned long long runs = 0;
  for (unsigned thread = 0; thread < threads && thread < most_threads; ++thread) {
    if (counters_of[thread] != NULL) runs += counters_of[thread][block];
  }
  return runs;
}

// The lowest priority runs last, after the program's own destructors. The sampler calls this by its name when
// it stops a run early.
__attribute__((destructor(101))) static void autobuild_write_counts(void) {
  const char* folder = getenv("AUTOBUILD_COUNTS");
  if (folder == NULL) return;
  char name[4096];
  snprintf(name, sizeof name, "%s/counts-XXXXXX", folder);
  FILE* report = fdopen(mkstemp(name), "w");
  if (report == NULL) return;
  fprintf(report, "blocks %llu\n", (unsigned long long)autobuild_blocks);
  size_t block = 0;
  for (const char* line = autobuild_description; *line != '\0';) {
    const int length = (int)(strchr(line, '\n') + 1 - line);
    if (*line >= '0' && *line <= '9') {
      const unsigned long long runs = runs_of(block++);
      if (runs > 0) fprintf(report, "block %llu %.*s", runs, length, line);
    } else {
      fwrite(line, 1, length, report);
    }
    line += length;
  }
  fputs("end\n", report);
  fclose(report);
}
