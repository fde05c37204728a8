// Runs Dijkstra's algorithm from many sources in a random road network.
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <cstdio>

enum { ROUNDS = 12, TOWNS = 12000 };
using Roads = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                                    boost::property<boost::edge_weight_t, int>>;

int main() {
  Roads roads(TOWNS);
  for (int i = 0; i < 5 * TOWNS; i++) {
    const int r = static_cast<int>(lrand48());
    boost::add_edge(i / 5, (i / 5 + 1 + (i % 5 == 0 ? 0 : r % 900)) % TOWNS, 1 + r / 900 % 100, roads);
  }
  std::vector<int> distance(TOWNS);
  long sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    boost::dijkstra_shortest_paths_no_color_map(roads, round * 37 % TOWNS,
                                                boost::distance_map(distance.data()));
    sum += distance[TOWNS / 2];
  }
  std::printf("%ld\n", sum);
}
