// autobuild-processor FILE: describes the processor that a launcher put it on.

#include <nlohmann/json.hpp>

#include "profiler/hardware/processor.hpp"
#include "support/files/files.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  autobuild::write_atomically(argv[1], autobuild::dump_json(autobuild::this_processor()));
}
