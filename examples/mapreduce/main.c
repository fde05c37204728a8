// app PLATFORMS CALLS PLACE N: a chain of calls on N numbers, which begin on the host or on the device.
//
// CALLS are "map" (much work for each number), "shift" (little) and "reduce", joined by commas. Each has its
// platform: "cpu", "opencl", or "hybrid", which gives $DEVICE_SHARE of the numbers to the device.
// The program times its calls itself, so that the start of OpenCL does not count.

#include <string.h>
#include <time.h>

#include "device.h"

enum { group = 64, block = 64, map_rounds = 60 };

#define BOTH(...) static __VA_ARGS__ static const char* const source = #__VA_ARGS__
BOTH(unsigned mixed(unsigned x, unsigned rounds) {
  for (unsigned round = 0; round < rounds; ++round) x = (x ^ x >> 15) * 2654435761U + round;
  return x;
})
"kernel void map(global unsigned* data, unsigned n, unsigned rounds) {"
    "  if (get_global_id(0) < n) data[get_global_id(0)] = mixed(data[get_global_id(0)], rounds);"
    "}"
    "kernel void reduce(global unsigned* data, unsigned n, global unsigned* total) {"
    "  unsigned sum = 0;"
    "  for (unsigned i = 64 * get_global_id(0); i < min(n, 64 * (unsigned)get_global_id(0) + 64); ++i) sum "
    "+= data[i];"
    "  atomic_add(total, sum);"
    "}";

static struct Device device;
static cl_mem remote;
static cl_mem remote_total;
static unsigned* local;
static size_t n;
static size_t on_device;  // the numbers before this lie there
static unsigned total;

static void place(size_t count) {
  const size_t first = count < on_device ? count : on_device;
  const size_t bytes = (count + on_device - 2 * first) * sizeof *local;
  if (count > on_device)
    require(clEnqueueWriteBuffer(device.queue, remote, CL_TRUE, first * sizeof *local, bytes, local + first,
                                 0, NULL, NULL));
  if (count < on_device)
    require(clEnqueueReadBuffer(device.queue, remote, CL_TRUE, first * sizeof *local, bytes, local + first, 0,
                                NULL, NULL));
  on_device = count;
}

// No rounds means "reduce".
static void start_device(unsigned rounds) {
  const unsigned count = on_device;
  const size_t size = group;
  const size_t items = ((rounds > 0 ? count : count / block) / size + 1) * size;
  cl_kernel kernel = clCreateKernel(device.program, rounds > 0 ? "map" : "reduce", NULL);
  require(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&remote));
  require(clSetKernelArg(kernel, 1, sizeof count, &count));
  require(rounds > 0 ? clSetKernelArg(kernel, 2, sizeof rounds, &rounds)
                     : clSetKernelArg(kernel, 2, sizeof(cl_mem), (const void*)&remote_total));
  require(clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, &items, &size, 0, NULL, NULL));
  require(clFlush(device.queue));
}

static void call(const char* name, const char* platform) {
  const unsigned rounds = strcmp(name, "map") == 0 ? map_rounds : strcmp(name, "shift") == 0;
  const int hybrid = strcmp(platform, "hybrid") == 0;
  const char* share = getenv("DEVICE_SHARE");
  place(hybrid                         ? (size_t)((double)n * (share != NULL ? strtod(share, NULL) : 0.5))
        : strcmp(platform, "cpu") == 0 ? 0
                                       : n);
  if (on_device > 0) start_device(rounds);
  for (size_t i = on_device; i < n && rounds > 0; ++i) local[i] = mixed(local[i], rounds);
  for (size_t i = on_device; i < n && rounds == 0; ++i) total += local[i];
  require(clFinish(device.queue));
  if (hybrid) place(0);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char** argv) {
  if (argc != 5) return fputs("usage: app PLATFORMS CALLS PLACE N\n", stderr), 2;
  n = strtoul(argv[4], NULL, 10);
  local = malloc(n * sizeof *local);
  for (size_t i = 0; i < n; ++i) local[i] = i;
  device = open_device(source);
  remote = clCreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, n * sizeof *local, local, NULL);
  remote_total = clCreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, sizeof total, &total, NULL);
  // The driver loads a kernel at its first use.
  start_device(0);
  start_device(1);
  require(clFinish(device.queue));
  place(strcmp(argv[3], "device") == 0 ? n : 0);

  const double start = now();
  while (argv[1] != NULL && argv[2] != NULL) call(strsep(&argv[2], ","), strsep(&argv[1], ","));
  const double seconds = now() - start;

  place(0);
  unsigned checksum = 0;
  require(
      clEnqueueReadBuffer(device.queue, remote_total, CL_TRUE, 0, sizeof checksum, &checksum, 0, NULL, NULL));
  printf("total %u\n", total + checksum);
  for (size_t i = checksum = 0; i < n; ++i) checksum = 31 * checksum + local[i];
  printf("checksum %u\n%.9f seconds\n", checksum, seconds);
  return 0;
}
