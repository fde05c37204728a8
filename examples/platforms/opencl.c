// opencl N DEPTH: the sum of N items, which the device computes.

#include "device.h"

#define KERNEL(...) #__VA_ARGS__
static const char* const source =
#include "item.h"
    "kernel void items(global unsigned* out, unsigned depth) {"
    "  out[get_global_id(0)] = item(get_global_id(0), depth);"
    "}";

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const size_t n = strtoul(argv[1], NULL, 10);
  const unsigned depth = strtoul(argv[2], NULL, 10);
  // With one size of group, the driver compiles the kernel only once.
  const size_t group = 64;
  const size_t padded = (n + group - 1) / group * group;
  const struct Device device = open_device(source);
  cl_mem buffer = clCreateBuffer(device.context, CL_MEM_WRITE_ONLY, padded * sizeof(unsigned), NULL, NULL);
  cl_kernel kernel = clCreateKernel(device.program, "items", NULL);
  require(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffer));
  require(clSetKernelArg(kernel, 1, sizeof depth, &depth));
  require(clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, &padded, &group, 0, NULL, NULL));
  unsigned* items = malloc(n * sizeof *items);
  require(clEnqueueReadBuffer(device.queue, buffer, CL_TRUE, 0, n * sizeof *items, items, 0, NULL, NULL));
  unsigned sum = 0;
  for (size_t i = 0; i < n; ++i) sum += items[i];
  printf("sum %u\n", sum);
  free(items);
  return 0;
}
