// Estimates the volume of an eight-dimensional ball with counter-based generators.
#include <Random123/philox.h>
#include <Random123/threefry.h>
#include <stdio.h>

enum { ROUNDS = 4200000 };

int main(void) {
  const philox4x32_key_t philox_key = {{17, 4}};
  const threefry4x32_key_t threefry_key = {{1, 2, 3, 4}};
  unsigned inside = 0;
  for (unsigned point = 0; point < ROUNDS; point++) {
    const philox4x32_ctr_t counter = {{point, 0, 0, 0}};
    const philox4x32_ctr_t a = philox4x32(counter, philox_key), b = threefry4x32(counter, threefry_key);
    unsigned square = 0;
    for (int i = 0; i < 4; i++) square += (a.v[i] >> 18) * (a.v[i] >> 18) + (b.v[i] >> 18) * (b.v[i] >> 18);
    inside += square < 1U << 28;
  }
  printf("%u inside\n", inside);
}
