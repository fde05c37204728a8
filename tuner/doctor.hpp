#pragma once

#include <vector>

#include "profiler/hardware/processor.hpp"

namespace autobuild {

struct Finding {
  std::string name;
  bool present = false;
  std::string detail;
  std::string remedy;  // How to get what is missing.
};

struct DoctorReport {
  Processor processor;
  std::vector<Finding> findings;
};

// What `autobuild doctor` reports. Each tool is checked by using it, and not only by looking for it.
DoctorReport examine_machine();

}  // namespace autobuild
