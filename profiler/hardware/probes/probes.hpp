#pragma once

// The loops that autobuild-machine times.

#include <functional>

#include "profiler/hardware/machine.hpp"

namespace autobuild {

// The median time of one unit of work. `work` does `units` of them, at least three times and then until
// `time` is up.
double nanoseconds_each(Seconds time, double units, const std::function<void()>& work);

// Makes the compiler believe that the value is used, and has changed.
template <class Value>
void keep(Value& value) {
  asm volatile("" : "+r"(value) : : "memory");
}

// Runs `work(index)` on so many threads at once.
void on_threads(size_t count, const std::function<void(size_t)>& work);

// Each takes about `time`.
void probe_memory(Machine& machine, Seconds time);
void probe_cores(Machine& machine, Seconds time);
void probe_disk(Machine& machine, Seconds time, const fs::path& folder);

// These throw Failure, with the reason, if there is no device.
std::vector<DeviceCosts> probe_opencl(Seconds time);
std::vector<DeviceCosts> probe_cuda(Seconds time);

}  // namespace autobuild
