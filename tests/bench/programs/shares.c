// shares SHARE: two threads, of which the second takes three times as long for an item. The first has SHARE
// of them.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { items = 3000000 };

struct Part {
  unsigned first, end, repeats, sum;
};

static void* work(void* given) {
  struct Part* part = given;
  unsigned sum = 0;
  for (unsigned item = part->first; item < part->end; ++item) {
    unsigned x = item;
    for (unsigned repeat = 0; repeat < part->repeats; ++repeat) {
      x = item;
      __asm__ volatile("" : "+r"(x));
      for (unsigned round = 0; round < 60; ++round) x = (x ^ x >> 15) * 2654435761U + round;
      __asm__ volatile("" : "+r"(x));
    }
    sum += x;
  }
  part->sum = sum;
  return NULL;
}

int main(int argc, char** argv) {
  const unsigned cut = (unsigned)(items * (argc > 1 ? strtod(argv[1], NULL) : 0.5));
  struct Part quick = {0, cut, 1, 0};
  struct Part slow = {cut, items, 3, 0};
  pthread_t thread;
  pthread_create(&thread, NULL, work, &slow);
  work(&quick);
  pthread_join(thread, NULL);
  printf("sum %u\n", quick.sum + slow.sum);
  return 0;
}
