// Tokenises JSON records in place.
#include <stdio.h>
#include <stdlib.h>
#define JSMN_PARENT_LINKS
#include <jsmn.h>

enum { ROUNDS = 150, RECORDS = 2000, TOKENS = 16 * RECORDS };
static char text[120 * RECORDS] = "[";
static jsmntok_t tokens[TOKENS];

int main(void) {
  int length = 1;
  for (int i = 0; i < RECORDS; i++) {
    long r = lrand48();
    length += sprintf(text + length, "{\"id\": %ld, \"note\": \"%.*s\", \"tags\": [%s], \"open\": %s},",
                      r >> r % 20, (int)(r % 29), "the sensor reported a drift today",
                      r % 3 ? "1, 22" : "null", r % 7 > 2 ? "true" : "false");
  }
  text[length - 1] = ']';
  long sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    jsmn_parser parser;
    jsmn_init(&parser);
    int count = jsmn_parse(&parser, text, length, tokens, TOKENS);
    sum += count + tokens[round % count].end;
  }
  printf("%ld\n", sum);
}
