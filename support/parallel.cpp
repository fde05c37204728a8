#include "support/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <future>
#include <vector>

namespace autobuild {

int usable_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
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
