// Writes tracks of coordinates as JSON, each real with its shortest digits.
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cstdio>

enum { ROUNDS = 1000, POINTS = 300 };

int main() {
  unsigned long digest = 0;
  for (int round = 0; round < ROUNDS; round++) {
    rapidjson::StringBuffer text;
    rapidjson::Writer<rapidjson::StringBuffer> writer(text);
    writer.StartArray();
    for (int point = 0; point < POINTS; point++) {
      writer.StartObject();
      writer.Key("time");
      writer.Int64(lrand48());
      writer.Key("height \"above\" sea");
      writer.Double(drand48() * 4096);
      writer.EndObject();
    }
    writer.EndArray();
    digest = digest * 31 + text.GetSize() + text.GetString()[round % 1000];
  }
  std::printf("%lu\n", digest);
}
