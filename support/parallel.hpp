#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace autobuild {

// The processors that this process may run on.
int usable_processors();

// Logical processors, by the kernel's numbers.
using ProcessorSet = std::vector<int>;

// Restricts the calling thread, and all that it starts from now on. Returns the set that it had before.
ProcessorSet run_only_on(const ProcessorSet& processors);

// The bytes of memory that further processes may take, within the limit of a container or a batch job.
double usable_memory();

// Calls work(0) ... work(count - 1) on so many threads, and passes on any exception.
void for_each_index(size_t count, size_t threads, const std::function<void(size_t)>& work);

inline void for_each_index(size_t count, const std::function<void(size_t)>& work) {
  for_each_index(count, usable_processors(), work);
}

}  // namespace autobuild
