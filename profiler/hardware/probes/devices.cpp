// The drivers are loaded when they are asked for, so that autobuild builds and starts without them. Their few
// functions and constants that are needed here are those of OpenCL 1.2 and of CUDA's driver API.

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

#include "profiler/hardware/probes/probes.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

using Handle = void*;
constexpr size_t buffer_bytes = 128U << 20U;
constexpr size_t most_devices = 16;

class Driver {
 public:
  explicit Driver(const char* library) : library_(dlopen(library, RTLD_NOW)) {
    if (library_ == nullptr) throw Failure(fmt::format("{} is not installed", library));
  }

  // The arguments must have exactly the function's types.
  template <class Result, class... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    void* function = dlsym(library_, name);
    if (function == nullptr) throw Failure(fmt::format("the driver lacks {}", name));
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

  template <class... Arguments>
  void operator()(const char* name, Arguments... arguments) const {
    if (const int status = call<int>(name, arguments...))
      throw Failure(fmt::format("{} gave the error {}", name, status));
  }

  // For OpenCL's functions that return a handle, and the status through one more argument.
  template <class... Arguments>
  Handle make(const char* name, Arguments... arguments) const {
    int status = 0;
    auto* const made = call<Handle>(name, arguments..., &status);
    if (status != 0) throw Failure(fmt::format("{} gave the error {}", name, status));
    return made;
  }

 private:
  void* library_;
};

// Each of these waits until the device is done.
struct DeviceWork {
  std::function<void()> launch;
  std::function<void(const char*)> upload;
  std::function<void()> copy;
};

DeviceCosts time_device(const std::string& kind, const char* name, const DeviceWork& work, Seconds time) {
  const std::vector<char> data(buffer_bytes, 1);
  return {kind, name, nanoseconds_each(time / 3, 1, work.launch),
          1 / nanoseconds_each(time / 3, buffer_bytes, [&] { work.upload(data.data()); }),
          2 / nanoseconds_each(time / 3, buffer_bytes, work.copy)};  // a copy reads and writes
}

DeviceCosts time_opencl(const Driver& cl, Handle device, Seconds time) {
  constexpr unsigned device_name = 0x102B;
  constexpr uint64_t read_write = 1;
  constexpr size_t zero = 0;
  std::array<char, 256> name{};
  cl("clGetDeviceInfo", device, device_name, name.size() - 1, name.data(), nullptr);
  Handle context = cl.make("clCreateContext", nullptr, 1U, &device, nullptr, nullptr);
  Handle queue = cl.make("clCreateCommandQueue", context, device, uint64_t{0});
  const char* source = "kernel void nothing() {}";
  Handle program = cl.make("clCreateProgramWithSource", context, 1U, &source, nullptr);
  cl("clBuildProgram", program, 1U, &device, "", nullptr, nullptr);
  Handle kernel = cl.make("clCreateKernel", program, "nothing");
  Handle from = cl.make("clCreateBuffer", context, read_write, buffer_bytes, nullptr);
  Handle to = cl.make("clCreateBuffer", context, read_write, buffer_bytes, nullptr);
  const size_t one = 1;
  const DeviceWork work{
      [&] {
        cl("clEnqueueNDRangeKernel", queue, kernel, 1U, nullptr, &one, &one, 0U, nullptr, nullptr);
        cl("clFinish", queue);
      },
      [&](const char* data) {
        cl("clEnqueueWriteBuffer", queue, from, 1U, zero, buffer_bytes, data, 0U, nullptr, nullptr);
      },
      [&] {
        cl("clEnqueueCopyBuffer", queue, from, to, zero, zero, buffer_bytes, 0U, nullptr, nullptr);
        cl("clFinish", queue);
      }};
  return time_device("opencl", name.data(), work, time);
}

DeviceCosts time_cuda(const Driver& cuda, int ordinal, Seconds time) {
  constexpr const char* ptx =
      ".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry nothing() { ret; }\n";
  int device = 0;
  std::array<char, 256> name{};
  Handle context = nullptr;
  Handle module = nullptr;
  Handle kernel = nullptr;
  uint64_t from = 0;
  uint64_t to = 0;
  cuda("cuDeviceGet", &device, ordinal);
  cuda("cuDeviceGetName", name.data(), static_cast<int>(name.size()), device);
  cuda("cuDevicePrimaryCtxRetain", &context, device);
  cuda("cuCtxSetCurrent", context);
  cuda("cuModuleLoadData", &module, ptx);
  cuda("cuModuleGetFunction", &kernel, module, "nothing");
  for (uint64_t* buffer : {&from, &to}) cuda("cuMemAlloc_v2", buffer, buffer_bytes);
  const DeviceWork work{
      [&] {
        cuda("cuLaunchKernel", kernel, 1U, 1U, 1U, 1U, 1U, 1U, 0U, nullptr, nullptr, nullptr),
            cuda("cuCtxSynchronize");
      },
      [&](const char* data) { cuda("cuMemcpyHtoD_v2", from, data, buffer_bytes), cuda("cuCtxSynchronize"); },
      [&] { cuda("cuMemcpyDtoD_v2", to, from, buffer_bytes), cuda("cuCtxSynchronize"); }};
  return time_device("cuda", name.data(), work, time);
}

}  // namespace

std::vector<DeviceCosts> probe_opencl(Seconds time) {
  constexpr uint64_t every_type = 0xFFFFFFFF;
  const Driver cl("libOpenCL.so.1");
  std::array<Handle, most_devices> platforms{};
  std::vector<Handle> devices;
  cl.call<int>("clGetPlatformIDs", unsigned{most_devices}, platforms.data(), nullptr);
  for (Handle platform : platforms) {
    std::array<Handle, most_devices> own{};
    if (platform != nullptr)
      cl.call<int>("clGetDeviceIDs", platform, every_type, unsigned{most_devices}, own.data(), nullptr);
    devices.insert(devices.end(), own.begin(), own.end());
  }
  std::erase(devices, nullptr);
  if (devices.empty()) throw Failure("no driver has one");
  std::vector<DeviceCosts> costs;
  costs.reserve(devices.size());
  for (Handle device : devices) costs.push_back(time_opencl(cl, device, time / devices.size()));
  return costs;
}

std::vector<DeviceCosts> probe_cuda(Seconds time) {
  const Driver cuda("libcuda.so.1");
  int count = 0;
  cuda("cuInit", 0U);
  cuda("cuDeviceGetCount", &count);
  std::vector<DeviceCosts> costs;
  costs.reserve(count);
  for (int ordinal = 0; ordinal < count; ++ordinal) costs.push_back(time_cuda(cuda, ordinal, time / count));
  return costs;
}

}  // namespace autobuild
