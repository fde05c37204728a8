// Mixes band-limited oscillators into chords.
#include <stdio.h>
#define STB_HEXWAVE_IMPLEMENTATION
#include <stb/stb_hexwave.h>

enum { ROUNDS = 2400, VOICES = 8, BLOCK = 512 };

int main(void) {
  hexwave_init(32, 16, NULL);
  HexWave voices[VOICES];
  for (int v = 0; v < VOICES; v++) hexwave_create(&voices[v], v % 2, (float)v / 8, 0.5F, 0.125F);
  double energy = 0;
  for (int round = 0; round < ROUNDS; round++) {
    float mix[BLOCK] = {0}, voice[BLOCK];
    for (int v = 0; v < VOICES; v++) {
      hexwave_generate_samples(voice, BLOCK, &voices[v], (float)(3 + 2 * v + round % 7) / 512);
      for (int i = 0; i < BLOCK; i++) mix[i] += voice[i];
    }
    for (int i = 0; i < BLOCK; i++) energy += mix[i] * mix[i];
  }
  printf("energy %.3e\n", energy);
}
