// Follows a shuffled ring of cache-line-sized account records, moving a balance along it.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { HOPS = 570000, RECORDS = 1 << 18 };

typedef struct Record {
  struct Record* next;
  uint64_t balance;
  uint64_t history[6];
} Record;

static uint32_t next_random(void) {
  static uint32_t state = 3412744109u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

// Sattolo's shuffle leaves one cycle through every record.
static void link_ring(Record* records) {
  for (int i = 0; i < RECORDS; i++) {
    records[i].next = &records[i];
    records[i].balance = rnd(100000);
  }
  for (int i = RECORDS - 1; i > 0; i--) {
    int j = rnd(i);
    Record* kept = records[i].next;
    records[i].next = records[j].next;
    records[j].next = kept;
  }
}

static uint64_t walk(Record* at) {
  uint64_t carried = 0;
  for (int hop = 0; hop < HOPS; hop++, at = at->next) {
    uint64_t pooled = at->balance + carried;
    carried = pooled / 4;
    at->balance = pooled - carried;
    at->history[hop & 3] += carried;
  }
  return carried;
}

int main(void) {
  Record* records = calloc(RECORDS, sizeof *records);
  if (!records) return 1;
  link_ring(records);
  uint64_t digest = walk(records);
  for (int i = 0; i < RECORDS; i++) digest = digest * 31 + records[i].balance + records[i].history[i & 3];
  printf("ledger %016llx\n", (unsigned long long)digest);
  free(records);
  return 0;
}
