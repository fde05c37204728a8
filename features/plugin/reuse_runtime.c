// Compiled to bitcode and copied into every instrumented file. All symbols are weak, so a process keeps one
// copy.
//
// A cache line's reuse distance is the number of other lines that were touched since it was last touched. An
// LRU cache misses exactly when that distance is at least its size. To save time, only one line in each
// aligned group of 16 is followed, which counts a dense range almost exactly. A followed line marks the time
// of its last touch in a Fenwick tree, and the sum of the marks at later times is its distance. Each thread
// has its own tree, just as it has its own first-level caches.

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define SHARED __attribute__((weak))

enum { group = 16, recent_lines = 512, steps_in_an_octave = 8, cold = 40 * steps_in_an_octave };

struct Followed {
  uint64_t line;  // plus one, so that 0 is a free place
  uint64_t time;
};

struct Thread {
  uint64_t instructions, accesses, atomics, barriers;
  uint64_t recent[recent_lines];
  uint64_t last_followed;
  struct Followed* table;
  uint32_t* marks;  // the Fenwick tree, over times from 1 to `room`
  uint64_t room, lines, time;
  uint64_t reuses[cold + 1][3];  // by distance: scattered, streaming, chained
  struct Thread* next;
};

SHARED __thread struct Thread* autobuild_own_thread;
SHARED struct Thread* autobuild_all_threads;
SHARED int autobuild_reuse_users;

// This avoids malloc, which the program may have replaced with an instrumented one.
static void* zeroed(uint64_t bytes) {
  void* memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) abort();
  return memory;
}

static uint64_t scrambled(uint64_t number) {
  number *= 0x9E3779B97F4A7C15U;
  return (number ^ (number >> 32)) * 0xD6E8FEB86659FD93U;
}

// Large arrays often begin at the same offset in their pages, so the low bits alone would make their streams
// evict each other.
static uint64_t recent_place(uint64_t line) { return (line * 0x9E3779B97F4A7C15U >> 40) % recent_lines; }

static struct Followed* place_of(const struct Thread* thread, uint64_t key) {
  uint64_t at = scrambled(key) >> 20;
  while (thread->table[at &= thread->room - 1].line != key && thread->table[at].line != 0) ++at;
  return &thread->table[at];
}

static void mark(struct Thread* thread, uint64_t time, int change) {
  for (; time <= thread->room; time += time & -time) thread->marks[time] += change;
}

static uint64_t marks_until(const uint32_t* marks, uint64_t time) {
  uint64_t sum = 0;
  for (; time > 0; time &= time - 1) sum += marks[time];
  return sum;
}

// Numbers the times from 1 again, and keeps the table at most half full.
static void make_room(struct Thread* thread) {
  struct Followed* const table = thread->table;
  uint32_t* const marks = thread->marks;
  const uint64_t room = thread->room;
  thread->room = room == 0 ? 4096 : 4 * thread->lines > room ? 2 * room : room;
  thread->table = zeroed(thread->room * sizeof *table);
  thread->marks = zeroed((thread->room + 1) * sizeof *marks);
  for (uint64_t at = 0; at < room; ++at) {
    if (table[at].line != 0)
      *place_of(thread, table[at].line) =
          (struct Followed){table[at].line, marks_until(marks, table[at].time)};
  }
  thread->time = thread->lines;
  for (uint64_t time = 1; time <= thread->time; ++time) mark(thread, time, 1);
  if (room == 0) return;
  munmap(table, room * sizeof *table);
  munmap(marks, (room + 1) * sizeof *marks);
}

SHARED __attribute__((noinline)) void autobuild_follow(struct Thread* thread, uint64_t line,
                                                       uint64_t chained) {
  if (thread->time == thread->room || 2 * thread->lines >= thread->room) make_room(thread);
  thread->last_followed = line;
  struct Followed* followed = place_of(thread, line + 1);
  uint64_t bin = cold;
  if (followed->line != 0) {
    const uint64_t distance = thread->lines - marks_until(thread->marks, followed->time);
    const int shift = 60 - __builtin_clzll(distance | steps_in_an_octave);
    bin = (uint64_t)shift * steps_in_an_octave + (distance >> shift);
    mark(thread, followed->time, -1);
  } else {
    ++thread->lines;
  }
  *followed = (struct Followed){line + 1, ++thread->time};
  mark(thread, thread->time, 1);
  const int streaming = thread->recent[recent_place(line - 1)] == line - 1 ||
                        thread->recent[recent_place(line + 1)] == line + 1;
  ++thread->reuses[bin][streaming ? 1 : 2 * chained];
}

SHARED __attribute__((noinline)) struct Thread* autobuild_new_thread(void) {
  struct Thread* thread = autobuild_own_thread = zeroed(sizeof *thread);
  thread->next = __atomic_exchange_n(&autobuild_all_threads, thread, __ATOMIC_RELAXED);
  return thread;
}

static struct Thread* own(void) {
  return autobuild_own_thread != NULL ? autobuild_own_thread : autobuild_new_thread();
}

// Each call also adds the instructions that were executed since the last one.
SHARED void autobuild_touch(uint64_t address, uint64_t instructions, uint64_t chained) {
  struct Thread* thread = own();
  const uint64_t line = address / 64;
  thread->instructions += instructions;
  ++thread->accesses;
  thread->recent[recent_place(line)] = line;
  if (line % group == scrambled(line / group) >> 60 && line != thread->last_followed)
    autobuild_follow(thread, line, chained);
}

// A range is counted as if it were moved 32 bytes at a time.
SHARED void autobuild_touch_range(uint64_t address, uint64_t bytes) {
  for (uint64_t at = 0; at < bytes; at += 32) autobuild_touch(address + at, 1, 0);
}

SHARED void autobuild_execute(uint64_t instructions) { own()->instructions += instructions; }

SHARED void autobuild_synchronise(uint64_t atomics, uint64_t barriers) {
  own()->atomics += atomics;
  own()->barriers += barriers;
}

// A forked child must not report its parent's work again.
static void forget_threads(void) { autobuild_own_thread = autobuild_all_threads = NULL; }

__attribute__((constructor(101))) static void join_users(void) {
  if (autobuild_reuse_users++ == 0) pthread_atfork(NULL, NULL, forget_threads);
}

__attribute__((destructor(101))) static void write_reuses(void) {
  const char* folder = getenv("AUTOBUILD_COUNTS");
  if (--autobuild_reuse_users > 0 || folder == NULL) return;
  char name[4096];
  snprintf(name, sizeof name, "%s/reuses-XXXXXX", folder);
  FILE* report = fdopen(mkstemp(name), "w");
  if (report == NULL) return;
  for (const struct Thread* thread = autobuild_all_threads; thread != NULL; thread = thread->next) {
    fprintf(report, "thread %lu %lu %lu %lu 0\n", thread->instructions, thread->accesses, thread->atomics,
            thread->barriers);
    for (uint64_t bin = 0; bin <= cold; ++bin) {
      const uint64_t* counts = thread->reuses[bin];
      if (counts[0] + counts[1] + counts[2] == 0) continue;
      const uint64_t shift = bin < steps_in_an_octave ? 0 : bin / steps_in_an_octave - 1;
      const uint64_t lines = (bin - shift * steps_in_an_octave) << shift;
      fprintf(report, "%s %lu %lu %lu %lu %lu\n", bin == cold ? "first" : "reuse", lines * group * 64,
              (lines + (1UL << shift)) * group * 64, counts[0] * group, counts[1] * group, counts[2] * group);
    }
  }
  fclose(report);
}
