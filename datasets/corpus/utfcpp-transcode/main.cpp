// Converts text in several scripts from UTF-8 to UTF-16 and back, with checks.
#include <utf8.h>

#include <cstdio>
#include <cstdlib>
#include <string>

enum { ROUNDS = 31, WORDS = 15000 };

int main() {
  const uint32_t scripts[] = {'a', 'a', 'a', 0x3B1, 0x430, 0x3042, 0x1F600};
  std::string text;
  for (int word = 0; word < WORDS; word++) {
    const long r = lrand48();
    for (int i = 0; i < 2 + r % 8; i++)
      utf8::append(scripts[r % 7] + (r >> i) % 16, std::back_inserter(text));
    text += ' ';
  }
  size_t sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    std::u16string wide;
    std::string narrow;
    utf8::utf8to16(text.begin(), text.end(), std::back_inserter(wide));
    utf8::utf16to8(wide.begin(), wide.end(), std::back_inserter(narrow));
    sum += wide.size() + (narrow == text);
  }
  std::printf("%zu\n", sum);
}
