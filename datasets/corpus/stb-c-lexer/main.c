// Splits generated C source into tokens.
#include <stdio.h>
#include <string.h>
#define STB_C_LEXER_IMPLEMENTATION
#include <stb/stb_c_lexer.h>

enum { ROUNDS = 50, SIZE = 300000 };
static char source[SIZE + 100], names[1000];

int main(void) {
  const char* pieces[] = {"for (int index = 0; ",
                          "total_weight += ",
                          "node->next[",
                          "]; ",
                          "\"some text\\n\" ",
                          "/* why */ ",
                          "x << 3 ",
                          "if (left <= right && ",
                          ") {\n    ",
                          "}\n",
                          "return ",
                          "// a note\n",
                          "'c' ",
                          "0x1F ",
                          "buffer "};
  char* end = source;
  while (end < source + SIZE) end = stpcpy(end, pieces[lrand48() % 15]);
  unsigned long digest = 0;
  for (int round = 0; round < ROUNDS; round++) {
    stb_lexer lexer;
    stb_c_lexer_init(&lexer, source, end, names, sizeof names);
    while (stb_c_lexer_get_token(&lexer)) digest = digest * 7 + lexer.token;
  }
  printf("%lu\n", digest);
}
