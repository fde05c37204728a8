#pragma once

#include <cstddef>
#include <functional>

namespace autobuild {

// The processors that this process may run on.
int usable_processors();

// Calls work(0) ... work(count - 1) on all usable processors, and passes on any exception.
void for_each_index(size_t count, const std::function<void(size_t)>& work);

}  // namespace autobuild
