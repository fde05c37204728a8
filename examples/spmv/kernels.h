// One item of a product in each format: a row, or a tile. Each host defines KERNEL, FUNCTION and GLOBAL.
// OpenCL gets this as text, without the names of formats.h, so a slice's 32 rows are written out.

KERNEL(typedef struct Operands {
  int rows, columns, count, tile;
  GLOBAL const int *start, *row, *column, *part;
  GLOBAL const double *value, *diagonal;
  GLOBAL double *carry, *x, *y;
} Operands;)

KERNEL(FUNCTION double sum_of(const Operands* a, int first, int end) {
  double sum = 0;
  for (int k = first; k < end; ++k) sum += a->value[k] * a->x[a->column[k]];
  return sum;
})

KERNEL(FUNCTION void csr_item(const Operands* a, int row) {
  a->y[row] = sum_of(a, a->start[row], a->start[row + 1]);
})

KERNEL(FUNCTION void sell_item(const Operands* a, int row) {
  double sum = 0;
  for (long k = a->part[row / 32] * 32L + row % 32; k < a->part[row / 32 + 1] * 32L; k += 32)
    sum += a->value[k] * a->x[a->column[k]];
  a->y[row] = sum;
})

KERNEL(FUNCTION void dia_item(const Operands* a, int row) {
  double sum = sum_of(a, a->start[row], a->start[row + 1]);
  for (int d = 0; d < a->count; ++d) {
    const int column = row + a->part[d];
    if (column >= 0 && column < a->columns) sum += a->diagonal[(long)d * a->rows + row] * a->x[column];
  }
  a->y[row] = sum;
})

KERNEL(FUNCTION int tile_end(const Operands* a, int tile) {
  return tile + 1 < a->count ? (tile + 1) * a->tile : a->start[a->rows];
})

// A tile writes the rows that end in it. What it has of the next row is its carry, so no two tiles collide.
KERNEL(FUNCTION void balanced_item(const Operands* a, int tile) {
  int k = tile * a->tile;
  for (int row = a->part[tile]; row < a->part[tile + 1]; k = a->start[++row])
    a->y[row] = sum_of(a, k, a->start[row + 1]);
  a->carry[tile] = sum_of(a, k, tile_end(a, tile));
})

KERNEL(FUNCTION void coo_item(const Operands* a, int tile) {
  const int end = tile_end(a, tile), carried = a->part[tile + 1];
  for (int row = a->part[tile]; row < carried; ++row) a->y[row] = 0;
  int k = tile * a->tile;
  for (; k < end && a->row[k] < carried; ++k) a->y[a->row[k]] += a->value[k] * a->x[a->column[k]];
  a->carry[tile] = sum_of(a, k, end);
})

// Runs after all tiles. Of those that carry into one row, the first adds for all.
KERNEL(FUNCTION void carry_item(const Operands* a, int tile) {
  const int row = a->part[tile + 1];
  if (row == a->rows || (tile > 0 && a->part[tile] == row)) return;
  double sum = 0;
  for (; a->part[tile + 1] == row; ++tile) sum += a->carry[tile];
  a->y[row] += sum;
})
