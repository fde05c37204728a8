// cuda N DEPTH: the sum of N items, which the GPU computes.

#include <cstdio>
#include <cstdlib>

#define KERNEL(...) __device__ __VA_ARGS__
#include "item.h"

__device__ unsigned total;

__global__ void items(unsigned n, unsigned depth) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&total, item(i, depth));
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const unsigned n = std::strtoul(argv[1], nullptr, 10);
  items<<<n / 256 + 1, 256>>>(n, std::strtoul(argv[2], nullptr, 10));
  unsigned sum = 0;
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  if (status != cudaSuccess) return std::fprintf(stderr, "%s\n", cudaGetErrorString(status)), 1;
  std::printf("sum %u\n", sum);
}
