// Parses generated JSON documents by recursive descent and totals what they hold.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { PASSES = 60, CAPACITY = 1 << 20, DOCUMENTS = 1500 };
static char text[CAPACITY];
static int length;
static long containers, letters, numbers, truths;

static uint32_t next_random(void) {
  static uint32_t state = 3234661615u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

static void put(const char* s) {
  while (*s && length < CAPACITY - 1) text[length++] = *s++;
}

static void generate(int depth) {
  static const char* const strings[] = {"\"id\"", "\"name\"", "\"a \\\"quoted\\\" word\"", "\"coordinates\"",
                                        "\"\""};
  static const char* const atoms[] = {"true", "false", "null", "-17", "40213", "8", "1999"};
  int kind = depth == 0 ? rnd(2) : depth > 3 ? 2 + rnd(3) : rnd(5);
  if (kind > 1) {
    put(kind == 2 ? strings[rnd(5)] : atoms[rnd(7)]);
    return;
  }
  put(kind ? "[" : "{\n  ");
  for (int left = 1 + rnd(6); left > 0; left--) {
    if (!kind) {
      put(strings[rnd(5)]);
      put(": ");
    }
    generate(depth + 1);
    if (left > 1) put(", ");
  }
  put(kind ? "]" : "}");
}

static const char* skip(const char* p) {
  while (*p == ' ' || *p == '\n') p++;
  return p;
}

// Returns the end of the value at p, or NULL if it is malformed.
static const char* parse(const char* p) {
  p = skip(p);
  if (*p == '{' || *p == '[') {
    int object = *p == '{';
    containers++;
    do {
      p = parse(p + 1);
      if (p && object) p = *p == ':' ? parse(p + 1) : NULL;
      if (!p) return NULL;
      p = skip(p);
    } while (*p == ',');
    return *p == (object ? '}' : ']') ? p + 1 : NULL;
  }
  if (*p == '"') {
    for (p++; *p != '"'; p++, letters++) {
      if (*p == '\\') p++;
      if (!*p) return NULL;
    }
    return p + 1;
  }
  if (*p == '-' || (*p >= '0' && *p <= '9')) {
    long sign = *p == '-' ? -1 : 1, value = 0;
    for (p += sign < 0; *p >= '0' && *p <= '9'; p++) value = value * 10 + (*p - '0');
    numbers += sign * value;
    return p;
  }
  if (strncmp(p, "true", 4) == 0) {
    truths++;
    return p + 4;
  }
  if (strncmp(p, "false", 5) == 0) return p + 5;
  return strncmp(p, "null", 4) == 0 ? p + 4 : NULL;
}

int main(void) {
  for (int d = 0; d < DOCUMENTS; d++) generate(0);
  for (int pass = 0; pass < PASSES; pass++) {
    const char* p = text;
    while (p && *p) p = parse(p);
    if (!p) return 1;
  }
  printf("containers %ld letters %ld\nnumbers %ld truths %ld\n", containers, letters, numbers, truths);
  return 0;
}
