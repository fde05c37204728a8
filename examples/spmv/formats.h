// Lays a matrix out in each format, with the vectors of its product.
#pragma once

#include "matrix.h"

enum Format { csr, coo, sell, dia, balanced, formats };
static const char* const format_names[formats] = {"csr", "coo", "sell", "dia", "balanced"};

enum { slice = 32 };

// One table serves all formats, so that a device can take it whole. A format leaves the rest empty.
enum Array {
  starts,
  entry_rows,
  entry_columns,
  parts,
  values,
  diagonals,
  carries,
  x_vector,
  y_vector,
  arrays
};

struct Stored {
  enum Format format;
  int rows, columns;
  int count;  // of tiles, slices or diagonals
  int tile;   // nonzeros in a tile
  void* data[arrays];
  size_t bytes[arrays];
};

static inline void* add_array(struct Stored* s, enum Array array, size_t count, size_t size) {
  s->bytes[array] = (count + 1) * size;
  return s->data[array] = zeros(count, size);
}

static inline int* add_ints(struct Stored* s, enum Array array, size_t count) {
  return (int*)add_array(s, array, count, sizeof(int));
}

static inline double* add_doubles(struct Stored* s, enum Array array, size_t count) {
  return (double*)add_array(s, array, count, sizeof(double));
}

// Sums of small whole numbers are exact in any order, so all formats and platforms agree to the bit.
static inline double value_at(int row, int column) { return 1 + (row % 5 + column % 3); }

static inline void store_csr(struct Stored* s, const struct Matrix* a) {
  memcpy(add_ints(s, starts, a->rows + 1), a->start, (a->rows + 1) * sizeof(int));
  memcpy(add_ints(s, entry_columns, a->entries), a->column, a->entries * sizeof(int));
  double* value = add_doubles(s, values, a->entries);
  for (int row = 0; row < a->rows; ++row)
    for (int k = a->start[row]; k < a->start[row + 1]; ++k) value[k] = value_at(row, a->column[k]);
}

// A tile finishes the rows from its part to the next tile's.
static inline void store_balanced(struct Stored* s, const struct Matrix* a) {
  store_csr(s, a);
  s->count = a->entries / s->tile + 1;
  add_doubles(s, carries, s->count);
  int* part = add_ints(s, parts, s->count + 1);
  for (int tile = 1, row = 0; tile <= s->count; ++tile) {
    while (row < a->rows && a->start[row + 1] <= tile * s->tile) ++row;
    part[tile] = row;
  }
}

// The same tiles spare COO its atomic additions.
static inline void store_coo(struct Stored* s, const struct Matrix* a) {
  store_balanced(s, a);
  int* entry_row = add_ints(s, entry_rows, a->entries);
  for (int row = 0; row < a->rows; ++row)
    for (int k = a->start[row]; k < a->start[row + 1]; ++k) entry_row[k] = row;
}

// A slice is as wide as its longest row, and its part is the width of all before it. Zeros are the padding.
static inline void store_sell(struct Stored* s, const struct Matrix* a) {
  s->count = (a->rows + slice - 1) / slice;
  int* part = add_ints(s, parts, s->count + 1);
  for (int row = 0; row < a->rows; ++row) {
    const int end = part[row / slice] + a->start[row + 1] - a->start[row];
    if (end > part[row / slice + 1]) part[row / slice + 1] = end;
  }
  int* column = add_ints(s, entry_columns, (size_t)part[s->count] * slice);
  double* value = add_doubles(s, values, (size_t)part[s->count] * slice);
  for (int row = 0; row < a->rows; ++row) {
    size_t at = (size_t)part[row / slice] * slice + row % slice;
    for (int k = a->start[row]; k < a->start[row + 1]; ++k, at += slice) {
      column[at] = a->column[k];
      value[at] = value_at(row, a->column[k]);
    }
  }
}

// A diagonal's part is its column less its row. Each takes a number for every row, so those that would be
// less than a tenth full are left to CSR.
static inline void store_dia(struct Stored* s, const struct Matrix* a) {
  int* const table = (int*)zeros(a->rows + a->columns, sizeof(int));
  int* const slot = table + a->rows;  // by offset: first the nonzeros, then the diagonal's number or -1
  for (int row = 0; row < a->rows; ++row)
    for (int k = a->start[row]; k < a->start[row + 1]; ++k) ++slot[a->column[k] - row];
  int left = a->entries;
  for (int offset = -a->rows; offset < a->columns; ++offset) {
    const int full = 10LL * slot[offset] >= a->rows;
    if (full) left -= slot[offset];
    slot[offset] = full ? s->count++ : -1;
  }
  int* part = add_ints(s, parts, s->count);
  for (int offset = -a->rows; offset < a->columns; ++offset)
    if (slot[offset] >= 0) part[slot[offset]] = offset;

  double* diagonal = add_doubles(s, diagonals, (size_t)s->count * a->rows);
  struct Matrix rest = {a->rows, a->columns, 0, (int*)zeros(a->rows + 1, sizeof(int)),
                        (int*)zeros(left, sizeof(int))};
  for (int row = 0; row < a->rows; ++row) {
    for (int k = a->start[row]; k < a->start[row + 1]; ++k) {
      const int number = slot[a->column[k] - row];
      if (number < 0) rest.column[rest.entries++] = a->column[k];
      if (number >= 0) diagonal[(size_t)number * a->rows + row] += value_at(row, a->column[k]);
    }
    rest.start[row + 1] = rest.entries;
  }
  store_csr(s, &rest);
  free(rest.start), free(rest.column), free(table);
}

static inline struct Stored store(const struct Matrix* a, enum Format format, int tile) {
  static void (*const convert[formats])(struct Stored*, const struct Matrix*) = {
      store_csr, store_coo, store_sell, store_dia, store_balanced};
  struct Stored s = {format, a->rows, a->columns, 0, tile, {NULL}, {0}};
  convert[format](&s, a);
  double* x = add_doubles(&s, x_vector, a->columns);
  for (int column = 0; column < a->columns; ++column) x[column] = 1 + column % 7;
  // The last slice is written whole.
  add_doubles(&s, y_vector, a->rows + slice);
  for (int array = 0; array < arrays; ++array)
    if (s.data[array] == NULL) add_doubles(&s, (enum Array)array, 0);
  return s;
}

static inline int is_tiled(const struct Stored* s) { return s->format == coo || s->format == balanced; }

// What the kernels take, as `struct Operands`, with the arrays lying at `data`.
#define OPERANDS(s, data)       \
  {(s)->rows,                   \
   (s)->columns,                \
   (s)->count,                  \
   (s)->tile,                   \
   (int*)(data)[starts],        \
   (int*)(data)[entry_rows],    \
   (int*)(data)[entry_columns], \
   (int*)(data)[parts],         \
   (double*)(data)[values],     \
   (double*)(data)[diagonals],  \
   (double*)(data)[carries],    \
   (double*)(data)[x_vector],   \
   (double*)(data)[y_vector]}
