#pragma once

#include <vector>

#include "profiler/processor.hpp"

namespace autobuild {

struct Finding {
  std::string name;
  bool present = false;
  std::string detail;
  std::string remedy;  // how to get what is lacking
};

struct Inventory {
  Processor processor;
  std::vector<Finding> findings;
};

// What this machine has, found by really using it.
Inventory take_inventory();

}  // namespace autobuild
