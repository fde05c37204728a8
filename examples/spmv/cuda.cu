// cuda FORMAT FILE [PRODUCTS]: sparse matrix-vector products on the GPU, where the data stays meanwhile.

#include "job.h"

#define KERNEL(...) __VA_ARGS__
#define FUNCTION __device__
#define GLOBAL
#include "kernels.h"

enum { tile_size = 32, group = 256 };

static void* buffers[arrays];

static void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(status));
  exit(1);
}

template <void (*item)(const Operands*, int)>
__global__ void each(const Operands a, int items) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < items) item(&a, i);
}

static void multiply(const Stored* s, int times) {
  static void (*const kernels[formats])(Operands, int) = {each<csr_item>, each<coo_item>, each<sell_item>,
                                                          each<dia_item>, each<balanced_item>};
  const Operands a = OPERANDS(s, buffers);
  const int items = is_tiled(s) ? s->count : s->rows;
  const int groups = (items + group - 1) / group;
  for (int time = 0; time < times; ++time) {
    kernels[s->format]<<<groups, group>>>(a, items);
    if (is_tiled(s)) each<carry_item><<<groups, group>>>(a, items);
  }
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
}

int main(int argc, char** argv) {
  const Job job = read_job(argc, argv, tile_size);
  const Stored* s = &job.matrix;
  for (int i = 0; i < arrays; ++i) {
    require(cudaMalloc(&buffers[i], s->bytes[i]));
    require(cudaMemcpy(buffers[i], s->data[i], s->bytes[i], cudaMemcpyHostToDevice));
  }
  const double seconds = time_products(&job, multiply);
  require(cudaMemcpy(s->data[y_vector], buffers[y_vector], s->bytes[y_vector], cudaMemcpyDeviceToHost));
  finish_job(&job, seconds);
}
