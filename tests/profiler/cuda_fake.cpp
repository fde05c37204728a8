// A stand-in for libcuda with one device, whose memory is the host's. It leaves the kernel's PTX in
// $FAKE_CUDA_PTX.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>

extern "C" {
int cuInit(unsigned) { return 0; }
int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char* name, int room, int) { return std::snprintf(name, room, "<b>Fake GPU"), 0; }
int cuDevicePrimaryCtxRetain(void**, int) { return 0; }
int cuCtxSetCurrent(void*) { return 0; }
int cuCtxSynchronize() { return 0; }
int cuModuleLoadData(void**, const char* ptx) {
  return (std::ofstream(std::getenv("FAKE_CUDA_PTX")) << ptx) ? 0 : 1;
}
int cuModuleGetFunction(void**, void*, const char*) { return 0; }
int cuLaunchKernel(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**,
                   void**) {
  return 0;
}
int cuMemAlloc_v2(void** buffer, size_t bytes) { return (*buffer = std::malloc(bytes)) == nullptr ? 2 : 0; }
int cuMemcpyHtoD_v2(void* to, const void* from, size_t bytes) { return std::memcpy(to, from, bytes), 0; }
int cuMemcpyDtoD_v2(void* to, const void* from, size_t bytes) { return std::memcpy(to, from, bytes), 0; }
}
