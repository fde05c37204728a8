#include "support/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <future>
#include <vector>

namespace autobuild {

int usable_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

ProcessorSet run_only_on(const ProcessorSet& processors) {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  ProcessorSet before;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, &allowed)) before.push_back(processor);
  }
  CPU_ZERO(&allowed);
  for (const int processor : processors) CPU_SET(processor, &allowed);
  sched_setaffinity(0, sizeof allowed, &allowed);
  return before;
}

double usable_memory() {
  double bytes = 0;
  std::ifstream figures("/proc/meminfo");
  for (std::string word; figures >> word;) {
    if (word == "MemAvailable:" && figures >> bytes) bytes *= 1024;
  }
  // Each line is "id:controllers:path". The limit may be that of any enclosing group, in either version of
  // cgroups.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(":memory:") == std::string::npos) continue;
    std::filesystem::path folder = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (const std::filesystem::path& name : std::filesystem::path(line.substr(line.find(":/") + 1))) {
      folder /= name.relative_path();
      if (double limit = 0;
          std::ifstream(folder / (is_unified ? "memory.max" : "memory.limit_in_bytes")) >> limit)
        bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

void for_each_index(size_t count, size_t threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next{0};
  std::vector<std::future<void>> workers(std::min(count, threads));
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (size_t index = next++; index < count; index = next++) work(index);
    });
  }
  for (auto& worker : workers) worker.get();
}

}  // namespace autobuild
