// scaling KERNEL N: plain single-threaded kernels whose times grow with N in different ways, for a benchmark
// of run-time prediction.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void* zeros(size_t count, size_t size) {
  void* data = calloc(count, size);
  if (data != NULL) return data;
  fputs("out of memory\n", stderr);
  exit(1);
}

static uint64_t mixed(uint64_t x) {
  x = (x + 1) * 0x9e3779b97f4a7c15U;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  return x ^ x >> 31;
}

// Without a division, which would cost more than a read from the cache. The limit is at most 2^32.
static size_t below(uint64_t random, size_t limit) { return (random >> 32) * limit >> 32; }

static size_t side_of(size_t n) {
  size_t side = 1;
  while (side * side + side < n) ++side;
  return side;
}

static double* numbers(size_t n, size_t period) {
  double* list = zeros(n, sizeof *list);
  for (size_t i = 0; i < n; ++i) list[i] = (double)(1 + i % period);
  return list;
}

static uint64_t total(const double* list, size_t n) {
  double sum = 0;
  for (size_t i = 0; i < n; ++i) sum += list[i];
  return (uint64_t)sum;
}

static uint64_t stream(size_t n) {
  double *a = zeros(n, sizeof *a), *b = numbers(n, 7), *c = numbers(n, 5);
  for (int sweep = 0; sweep < 20; ++sweep) {
    for (size_t i = 0; i < n; ++i) a[i] = b[i] + 3 * c[i];
    // Each sweep reads the last one's result, so that none can be left out.
    double* result = a;
    a = b, b = result;
  }
  const uint64_t checksum = total(b, n);
  free(a), free(b), free(c);
  return checksum;
}

static uint64_t gather(size_t n) {
  double* table = numbers(n, 1000);
  double sum = 0;
  for (size_t i = 0; i < 8 * n; ++i) sum += table[below(mixed(i), n)];
  free(table);
  return (uint64_t)sum;
}

static uint64_t chase(size_t n) {
  uint64_t* next = zeros(n, sizeof *next);
  // Each node goes in after a random earlier one, which keeps them all in one cycle.
  for (size_t i = 1; i < n; ++i) {
    const size_t earlier = below(mixed(i), i);
    next[i] = next[earlier];
    next[earlier] = i;
  }
  uint64_t checksum = 0;
  for (uint64_t step = 0, at = 0; step < 2 * n; ++step) at = next[at], checksum = 31 * checksum + at;
  free(next);
  return checksum;
}

static void sort(uint32_t* list, uint32_t* spare, size_t n) {
  if (n < 2) return;
  const size_t half = n / 2;
  sort(list, spare, half);
  sort(list + half, spare + half, n - half);
  for (size_t i = 0, left = 0, right = half; i < n; ++i)
    spare[i] = right == n || (left < half && list[left] <= list[right]) ? list[left++] : list[right++];
  for (size_t i = 0; i < n; ++i) list[i] = spare[i];
}

static uint64_t merge_sort(size_t n) {
  uint32_t *list = zeros(n, sizeof *list), *spare = zeros(n, sizeof *spare);
  for (size_t i = 0; i < n; ++i) list[i] = (uint32_t)mixed(i);
  sort(list, spare, n);
  uint64_t checksum = 0;
  for (size_t i = 0; i < n; ++i) checksum = 31 * checksum + list[i];
  free(list), free(spare);
  return checksum;
}

static size_t slot_of(const uint64_t* table, size_t slots, uint64_t key) {
  size_t slot = below(mixed(key), slots);
  while (table[slot] != 0 && table[slot] != key) slot = slot + 1 < slots ? slot + 1 : 0;
  return slot;
}

static uint64_t hash(size_t n) {
  uint64_t* table = zeros(2 * n, sizeof *table);
  for (uint64_t key = 1; key <= n; ++key) table[slot_of(table, 2 * n, key)] = key;
  // Half of the look-ups miss.
  uint64_t checksum = 0;
  for (uint64_t key = 1; key <= 2 * n; key += 2) checksum += table[slot_of(table, 2 * n, key)];
  free(table);
  return checksum;
}

struct Node {
  uint64_t key;
  struct Node *left, *right;
};

static uint64_t tree(size_t n) {
  // The nodes are left to the exit, since freeing them would be a second kernel.
  static struct Node* root;
  uint64_t depths = 0;
  for (size_t i = 0; i < n; ++i) {
    const uint64_t key = mixed(i);
    struct Node** link = &root;
    for (; *link != NULL; ++depths) link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    *link = malloc(sizeof **link);
    if (*link == NULL) fputs("out of memory\n", stderr), exit(1);
    **link = (struct Node){.key = key};
  }
  return depths;
}

static uint64_t stencil(size_t n) {
  const size_t side = side_of(n);
  double *from = numbers(side * side, 101), *to = numbers(side * side, 101);
  for (int sweep = 0; sweep < 30; ++sweep) {
    for (size_t row = 1; row + 1 < side; ++row)
      for (size_t i = row * side + 1; i < (row + 1) * side - 1; ++i)
        to[i] = (from[i - side] + from[i - 1] + from[i + 1] + from[i + side]) / 4;
    double* result = to;
    to = from, from = result;
  }
  const uint64_t checksum = total(from, side * side);
  free(from), free(to);
  return checksum;
}

static uint64_t matmul(size_t n) {
  const size_t side = side_of(n);
  double *a = numbers(side * side, 7), *b = numbers(side * side, 5), *c = zeros(side * side, sizeof *c);
  for (size_t i = 0; i < side; ++i)
    for (size_t k = 0; k < side; ++k)
      for (size_t j = 0; j < side; ++j) c[i * side + j] += a[i * side + k] * b[k * side + j];
  const uint64_t checksum = total(c, side * side);
  free(a), free(b), free(c);
  return checksum;
}

struct Body {
  double x, y, vx, vy;
};

// In a plane, gravity falls with the distance itself, so there is no square root and no library to link.
static uint64_t nbody(size_t n) {
  struct Body* bodies = zeros(n, sizeof *bodies);
  for (size_t i = 0; i < n; ++i) {
    bodies[i].x = (double)below(mixed(2 * i), 10000);
    bodies[i].y = (double)below(mixed(2 * i + 1), 10000);
  }
  for (size_t i = 0; i < n; ++i) {
    double ax = 0, ay = 0;
    for (size_t j = 0; j < n; ++j) {
      const double dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y;
      const double pull = 1 / (dx * dx + dy * dy + 1);
      ax += dx * pull, ay += dy * pull;
    }
    bodies[i].vx += ax, bodies[i].vy += ay;
  }
  double spread = 0;
  for (struct Body* body = bodies; body < bodies + n; ++body) {
    body->x += body->vx, body->y += body->vy;
    spread += body->x * body->x + body->y * body->y;
  }
  free(bodies);
  return (uint64_t)spread;
}

static const struct {
  const char* name;
  uint64_t (*run)(size_t n);
} kernels[] = {{"stream", stream},        {"gather", gather}, {"chase", chase},
               {"mergesort", merge_sort}, {"hash", hash},     {"tree", tree},
               {"stencil", stencil},      {"matmul", matmul}, {"nbody", nbody}};

int main(int argc, char** argv) {
  char* end = NULL;
  const long n = argc == 3 ? strtol(argv[2], &end, 10) : 0;
  const int valid = n >= 1 && n <= 2000000000 && *end == 0;
  for (size_t i = 0; valid && i < sizeof kernels / sizeof *kernels; ++i) {
    if (strcmp(argv[1], kernels[i].name) != 0) continue;
    printf("checksum %llu\n", (unsigned long long)kernels[i].run(n));
    return 0;
  }
  fputs("usage: scaling stream|gather|chase|mergesort|hash|tree|stencil|matmul|nbody N, up to 2 * 10^9\n",
        stderr);
  return 2;
}
