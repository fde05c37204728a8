#include "heap.h"

int heap_empty(const Heap* heap) { return heap->size == 0; }

void heap_push(Heap* heap, Entry entry) {
  int at = heap->size++;
  for (; at > 0 && entry_before(entry, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
    heap->items[at] = heap->items[(at - 1) / 2];
  heap->items[at] = entry;
}

Entry heap_pop(Heap* heap) {
  Entry top = heap->items[0], last = heap->items[--heap->size];
  int at = 0;
  for (int child = 1; child < heap->size; child = 2 * at + 1) {
    if (child + 1 < heap->size && entry_before(heap->items[child + 1], heap->items[child])) child++;
    if (!entry_before(heap->items[child], last)) break;
    heap->items[at] = heap->items[child];
    at = child;
  }
  heap->items[at] = last;
  return top;
}
