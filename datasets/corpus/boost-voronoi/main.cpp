// Builds Voronoi diagrams of random sites with a sweep line.
#include <boost/polygon/voronoi_builder.hpp>
#include <boost/polygon/voronoi_diagram.hpp>
#include <cstdio>
#include <cstdlib>

enum { ROUNDS = 6, SITES = 4000 };

int main() {
  size_t edges = 0;
  for (int round = 0; round < ROUNDS; round++) {
    boost::polygon::default_voronoi_builder builder;
    for (int site = 0; site < SITES; site++) {
      const int r = static_cast<int>(lrand48());
      builder.insert_point(r % 40000, r / 40000);
    }
    boost::polygon::voronoi_diagram<double> diagram;
    builder.construct(&diagram);
    edges += diagram.num_edges();
  }
  std::printf("%zu edges\n", edges);
}
