// A binary min-heap over storage that the caller provides.
#pragma once

typedef struct {
  int cost, cell;
} Entry;
typedef struct {
  Entry* items;
  int size;
} Heap;

int heap_empty(const Heap* heap);
void heap_push(Heap* heap, Entry entry);
Entry heap_pop(Heap* heap);

// The order of entries, defined by the heap's user.
int entry_before(Entry a, Entry b);
