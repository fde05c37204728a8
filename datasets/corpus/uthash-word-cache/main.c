// Keeps the most recently used words in a chained hash table.
#include <stdio.h>
#include <uthash.h>

enum { ROUNDS = 430000, CAPACITY = 6000 };

typedef struct {
  char word[16];
  UT_hash_handle hh;
} Entry;

int main(void) {
  Entry* cache = NULL;
  long hits = 0;
  for (int round = 0; round < ROUNDS; round++) {
    char word[16] = "key";
    long range = 1 + lrand48() % 30000;
    for (long rest = lrand48() % range, at = 3; rest > 0; rest /= 7) word[at++] = (char)('a' + rest % 7);
    Entry* entry;
    HASH_FIND_STR(cache, word, entry);
    hits += entry != NULL;
    if (entry == NULL && HASH_COUNT(cache) == CAPACITY) entry = cache;
    if (entry != NULL) {
      HASH_DEL(cache, entry);
      free(entry);
    }
    entry = malloc(sizeof *entry);
    memcpy(entry->word, word, sizeof word);
    HASH_ADD_STR(cache, word, entry);
  }
  printf("%ld hits\n", hits);
}
