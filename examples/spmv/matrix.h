// Reads where the nonzeros of a Matrix Market coordinate file lie. Their values are skipped.
#pragma once

#include <errno.h>
#include <strings.h>

#include "common.h"

struct Matrix {
  int rows, columns, entries;
  int* start;  // of each row in `column`, and then the end of the last
  int* column;
};

// One character of look-ahead. With scanf, reading would take far longer than the products.
struct Reader {
  const char* path;
  FILE* file;
  int next;
};

static inline void advance(struct Reader* in) { in->next = getc_unlocked(in->file); }

static inline int at_line_end(const struct Reader* in) { return in->next == '\n' || in->next == EOF; }

static inline void skip_blanks(struct Reader* in) {
  while (in->next == ' ' || in->next == '\t' || in->next == '\r') advance(in);
}

// Goes past the rest of this line, and past empty lines and comments.
static inline void next_line(struct Reader* in) {
  do {
    while (!at_line_end(in)) advance(in);
    if (in->next == EOF) return;
    advance(in);
    skip_blanks(in);
  } while (in->next == '\n' || in->next == '%');
}

static inline int read_number(struct Reader* in, int least, int most) {
  if (in->next == EOF) refuse(in->path, "ends too soon");
  if (in->next < '0' || in->next > '9') refuse(in->path, "expected a whole number");
  long long number = 0;
  for (; in->next >= '0' && in->next <= '9' && number <= most; advance(in))
    number = 10 * number + in->next - '0';
  if (number < least || number > most) refuse(in->path, "a size or an index is out of range");
  if (in->next > ' ') refuse(in->path, "expected a whole number");
  skip_blanks(in);
  return (int)number;
}

static inline void read_banner(struct Reader* in, int* valued, int* symmetric) {
  char line[256], field[16], symmetry[16];
  if (fgets(line, sizeof line, in->file) == NULL ||
      sscanf(line, "%%%%MatrixMarket matrix coordinate %15s %15s", field, symmetry) != 2)
    refuse(in->path, "not a Matrix Market coordinate file");
  *valued = strcasecmp(field, "real") == 0 || strcasecmp(field, "integer") == 0;
  *symmetric = strcasecmp(symmetry, "symmetric") == 0;
  if (!*valued && strcasecmp(field, "pattern") != 0) refuse(in->path, "not real, integer or pattern");
  if (!*symmetric && strcasecmp(symmetry, "general") != 0) refuse(in->path, "not general or symmetric");
  in->next = (unsigned char)line[strlen(line) - 1];
  next_line(in);
}

// A counting sort of (row, column) pairs, which keeps the file's order within a row.
static inline void sort_by_row(struct Matrix* a, const int* pairs) {
  a->start = (int*)zeros(a->rows + 1, sizeof(int));
  a->column = (int*)zeros(a->entries, sizeof(int));
  for (long k = 0; k < a->entries; ++k) ++a->start[pairs[2 * k]];
  for (int row = 0; row < a->rows; ++row) a->start[row + 1] += a->start[row];
  for (long k = a->entries - 1; k >= 0; --k) a->column[--a->start[pairs[2 * k]]] = pairs[2 * k + 1];
}

static inline struct Matrix read_matrix(const char* path) {
  struct Reader in = {path, fopen(path, "r"), 0};
  if (in.file == NULL) refuse(path, strerror(errno));
  int valued = 0, symmetric = 0;
  read_banner(&in, &valued, &symmetric);
  struct Matrix a = {0, 0, 0, NULL, NULL};
  a.rows = read_number(&in, 1, largest);
  a.columns = read_number(&in, 1, largest);
  const int lines = read_number(&in, 0, largest);
  if (symmetric && a.rows != a.columns) refuse(path, "symmetric, but not square");
  int* pairs = (int*)zeros(symmetric ? 2 * lines : lines, 2 * sizeof(int));
  int* end = pairs;
  for (int line = 0; line < lines; ++line) {
    next_line(&in);
    const int row = read_number(&in, 1, a.rows) - 1;
    const int column = read_number(&in, 1, a.columns) - 1;
    if (valued == at_line_end(&in)) refuse(path, valued ? "a value is missing" : "a pattern has a value");
    *end++ = row, *end++ = column;
    if (symmetric && row != column) *end++ = column, *end++ = row;
  }
  next_line(&in);
  if (in.next != EOF) refuse(path, "has more entries than it declares");
  fclose(in.file);
  a.entries = (int)((end - pairs) / 2);
  sort_by_row(&a, pairs);
  free(pairs);
  return a;
}
