#include "bits.h"

void put_bit(BitStream* stream, unsigned bit) {
  stream->data[stream->position / 8] |= bit << stream->position % 8;
  stream->position++;
}

unsigned get_bit(BitStream* stream) {
  size_t at = stream->position++;
  return stream->data[at / 8] >> at % 8 & 1u;
}

unsigned fold_sign(int value) { return value < 0 ? -2 * value - 1 : 2 * value; }

int unfold_sign(unsigned value) { return value & 1 ? -(int)(value / 2) - 1 : (int)(value / 2); }
