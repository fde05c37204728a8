// Merge-sorts a doubly linked list, again and again, by new keys.
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

enum { ROUNDS = 16, JOBS = 20000 };

typedef struct Job {
  struct Job *prev, *next;
  int due;
} Job;
static Job jobs[JOBS];

static int by_due(const Job* a, const Job* b) { return a->due - b->due; }

int main(void) {
  Job *queue = NULL, *job;
  for (int i = 0; i < JOBS; i++) DL_APPEND(queue, &jobs[i]);
  unsigned long digest = 0;
  for (int round = 0; round < ROUNDS; round++) {
    DL_FOREACH(queue, job) job->due = (int)(lrand48() % 100000);
    DL_SORT(queue, by_due);
    digest = digest * 31 + (queue->next - jobs);
  }
  printf("%lu\n", digest);
}
