// A bit stream over a zeroed byte buffer.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint8_t* data;
  size_t position;
} BitStream;

void put_bit(BitStream* stream, unsigned bit);
unsigned get_bit(BitStream* stream);
unsigned fold_sign(int value);
int unfold_sign(unsigned value);
