// Reads a table of decimal numbers of mixed lengths.
#include <fast_float/fast_float.h>

#include <cstdio>
#include <string>

enum { ROUNDS = 84, NUMBERS = 20000 };

int main() {
  std::string text;
  for (int i = 0; i < NUMBERS; i++) {
    const long r = lrand48();
    text += std::to_string(r % 1000) + "." + std::to_string(r * 977 >> r % 37) + (r % 5 == 0 ? "e-30," : ",");
  }
  double sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (const char *at = text.data(), *end = at + text.size(); at < end;) {
      double value = 0;
      at = fast_float::from_chars(at, end, value).ptr + 1;
      sum += value;
    }
  }
  std::printf("%.10e\n", sum);
}
