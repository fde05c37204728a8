#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/files/json.hpp"

namespace autobuild {

struct Processor {
  // These four make the processor type.
  std::string vendor;  // "amd", "intel"
  int family = 0;
  int model = 0;
  std::set<std::string> isa;  // the usable instruction sets that compilers emit, as /proc/cpuinfo names them

  std::string model_name;
  int cores = 0;
  uint64_t l1d_bytes = 0;  // of one cache; 0 when unknown
  uint64_t l2_bytes = 0;
  uint64_t l3_bytes = 0;
  std::vector<std::string> accelerators;  // the models of its GPUs

  // "amd-25-1-avx2-1f3a9c": the key of locks, datasets and models.
  std::string type() const;
};

// Fills in what /proc/cpuinfo tells.
Processor parse_cpuinfo(std::string_view text);

// NVIDIA's, as their driver lists them, and AMD's. `system` stands for "/".
std::vector<std::string> find_accelerators(const fs::path& system = "/");

// Without cores and caches, which take some milliseconds to find.
Processor this_processor_in_brief();

Processor this_processor();

void to_json(Json& json, const Processor& processor);
void from_json(const Json& json, Processor& processor);

}  // namespace autobuild
