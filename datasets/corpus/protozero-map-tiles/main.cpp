// Writes and reads the roads of a map tile as packed variable-length integers.
#include <cstdio>
#include <cstdlib>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <vector>

enum { ROUNDS = 75, ROADS = 1500 };

int main() {
  std::vector<std::vector<int32_t>> roads(ROADS);
  for (auto& road : roads) {
    road.resize(4 + lrand48() % 50);
    for (int32_t& step : road) {
      const long r = lrand48();
      step = static_cast<int32_t>(r % 40000 - 20000) >> r % 13;
    }
  }
  long sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    std::string tile;
    protozero::pbf_writer writer(tile);
    for (const auto& road : roads) writer.add_packed_sint32(1, road.begin(), road.end());
    for (protozero::pbf_reader reader(tile); reader.next(1);) {
      for (const int32_t step : reader.get_packed_sint32()) sum += step;
    }
  }
  std::printf("%ld\n", sum);
}
