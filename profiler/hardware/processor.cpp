#include "profiler/hardware/processor.hpp"

#include <fmt/core.h>
#include <hwloc.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

// Flags for mitigations and kernel features are left out, because they change with every update. Adding a
// name here renames processor types, so that users' locks would no longer match their machines.
constexpr std::string_view instruction_sets =
    "sse2 pni ssse3 sse4_1 sse4_2 sse4a popcnt abm movbe cx16 aes pclmulqdq sha_ni gfni vaes vpclmulqdq adx "
    "bmi1 bmi2 tbm f16c fma fma4 xop avx avx2 avx_vnni avx512f avx512cd avx512er avx512dq avx512bw avx512vl "
    "avx512ifma avx512vbmi avx512_vbmi2 avx512_vnni avx512_bitalg avx512_vpopcntdq avx512_bf16 avx512_fp16 "
    "avx512_vp2intersect amx_tile asimd asimdhp asimddp atomics sha2 crc32 i8mm bf16 sve sve2";

uint64_t cache_size(hwloc_topology_t topology, hwloc_obj_type_t level) {
  const hwloc_obj* cache = hwloc_get_obj_by_type(topology, level, 0);
  return cache != nullptr ? cache->attr->cache.size : 0;
}

}  // namespace

std::string Processor::type() const {
  std::string widest = "base";
  for (const char* set : {"sse2", "avx", "avx2", "avx512f", "asimd", "sve", "sve2"}) {
    if (isa.contains(set)) widest = set;
  }
  return fmt::format("{}-{}-{}-{}-{}", vendor, family, model, widest, hash_of(join(isa)).substr(0, 6));
}

Processor parse_cpuinfo(std::string_view text) {
  Processor processor{.vendor = "unknown"};
  for (const std::string& line : split(text.substr(0, text.find("\n\n")), "\n")) {
    const size_t colon = line.find(':');
    if (colon == std::string::npos) continue;
    const std::string key(trim(line.substr(0, colon)));
    const std::string value(trim(line.substr(colon + 1)));
    const auto number = static_cast<int>(std::strtol(value.c_str(), nullptr, 0));
    if (key == "vendor_id") {
      processor.vendor = value == "AuthenticAMD"   ? "amd"
                         : value == "GenuineIntel" ? "intel"
                                                   : lowercase(value);
    }
    if (key == "CPU implementer") processor.vendor = fmt::format("arm{:x}", number);
    if (key == "cpu family" || key == "CPU architecture") processor.family = number;
    if (key == "model" || key == "CPU part") processor.model = number;
    if (key == "model name") processor.model_name = value;
    if (key != "flags" && key != "Features") continue;
    for (const std::string& flag : split(value)) {
      if (matches_any(flag, instruction_sets)) processor.isa.insert(flag);
    }
  }
  return processor;
}

std::vector<std::string> find_accelerators(const fs::path& system) {
  Words models;
  for (const auto& [folder, file, label] : {std::tuple("proc/driver/nvidia/gpus", "information", "Model:"),
                                            {"sys/bus/pci/drivers/amdgpu", "product_name", ""}}) {
    for (const fs::path& device : list_folder(system / folder)) {
      std::string line;
      std::getline(std::ifstream(device / file), line);
      if (!line.empty() && line.starts_with(label))
        models.emplace_back(trim(line.substr(std::strlen(label))));
    }
  }
  std::ranges::sort(models);
  return models;
}

Processor this_processor_in_brief() {
  static const Processor here = [] {
    // The file lists every processor, and the first one is enough.
    std::ifstream cpuinfo("/proc/cpuinfo");
    std::string text;
    for (std::string line; std::getline(cpuinfo, line) && !line.empty();) text += line + "\n";
    Processor processor = parse_cpuinfo(text);
    processor.accelerators = find_accelerators();
    return processor;
  }();
  return here;
}

Processor this_processor() {
  Processor processor = this_processor_in_brief();
  // hwloc's plugins look for devices, slowly.
  setenv("HWLOC_PLUGINS_PATH", "/dev/null", 1);
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  if (hwloc_topology_load(topology) == 0) {
    processor.cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE);
    processor.l1d_bytes = cache_size(topology, HWLOC_OBJ_L1CACHE);
    processor.l2_bytes = cache_size(topology, HWLOC_OBJ_L2CACHE);
    processor.l3_bytes = cache_size(topology, HWLOC_OBJ_L3CACHE);
  }
  hwloc_topology_destroy(topology);
  unsetenv("HWLOC_PLUGINS_PATH");
  return processor;
}

void to_json(Json& json, const Processor& processor) {
  json = {{"type", processor.type()},       {"vendor", processor.vendor},
          {"family", processor.family},     {"model", processor.model},
          {"isa", join(processor.isa)},     {"model_name", processor.model_name},
          {"cores", processor.cores},       {"l1d_bytes", processor.l1d_bytes},
          {"l2_bytes", processor.l2_bytes}, {"l3_bytes", processor.l3_bytes}};
  if (!processor.accelerators.empty()) json["accelerators"] = processor.accelerators;
}

void from_json(const Json& json, Processor& processor) {
  const Words isa = split(json.at("isa").get<std::string>());
  processor = {.vendor = json.at("vendor"),
               .family = json.at("family"),
               .model = json.at("model"),
               .isa = {isa.begin(), isa.end()},
               .model_name = json.at("model_name"),
               .cores = json.at("cores"),
               .l1d_bytes = json.at("l1d_bytes"),
               .l2_bytes = json.at("l2_bytes"),
               .l3_bytes = json.at("l3_bytes"),
               .accelerators = json.value("accelerators", Words())};
}

}  // namespace autobuild
