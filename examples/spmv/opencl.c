// opencl FORMAT FILE [PRODUCTS]: sparse matrix-vector products on the device, where the data stays meanwhile.

#include "device.h"
#include "job.h"

#define KERNEL(...) #__VA_ARGS__
static const char* const source =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#define FUNCTION static inline\n"
    "#define GLOBAL global\n"
#include "kernels.h"
    "\n#define ENTRY(name, items) kernel void name(int rows, int columns, int count, int tile,"
    "    global int* start, global int* row, global int* column, global int* part, global double* value,"
    "    global double* diagonal, global double* carried, global double* x, global double* y) {"
    "  const Operands a = {rows, columns, count, tile, start, row, column, part, value, diagonal, carried,"
    "                      x, y};"
    "  if (get_global_id(0) < items) name##_item(&a, get_global_id(0));"
    "}\n"
    "ENTRY(csr, rows) ENTRY(sell, rows) ENTRY(dia, rows)"
    "ENTRY(coo, count) ENTRY(balanced, count) ENTRY(carry, count)";

enum { tile_size = 32 };

static struct Device device;
static cl_mem buffers[arrays];
static cl_kernel product, carry;

static cl_kernel bound_kernel(const char* name, const struct Stored* s) {
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(device.program, name, &status);
  require(status);
  const int sizes[] = {s->rows, s->columns, s->count, s->tile};
  for (int i = 0; i < 4; ++i) require(clSetKernelArg(kernel, i, sizeof(int), &sizes[i]));
  for (int i = 0; i < arrays; ++i)
    require(clSetKernelArg(kernel, 4 + i, sizeof(cl_mem), (const void*)&buffers[i]));
  return kernel;
}

static void launch(cl_kernel kernel, size_t items) {
  // With one size of group, the driver compiles the kernel only once.
  const size_t group = 64;
  const size_t padded = (items + group - 1) / group * group;
  require(clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, &padded, &group, 0, NULL, NULL));
}

static void multiply(const struct Stored* s, int times) {
  for (int time = 0; time < times; ++time) {
    launch(product, is_tiled(s) ? s->count : s->rows);
    if (is_tiled(s)) launch(carry, s->count);
  }
  require(clFinish(device.queue));
}

int main(int argc, char** argv) {
  const struct Job job = read_job(argc, argv, tile_size);
  const struct Stored* s = &job.matrix;
  device = open_device(source);
  for (int i = 0; i < arrays; ++i) {
    cl_int status = CL_SUCCESS;
    buffers[i] = clCreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, s->bytes[i], s->data[i], &status);
    require(status);
  }
  product = bound_kernel(format_names[s->format], s);
  carry = bound_kernel("carry", s);
  const double seconds = time_products(&job, multiply);
  require(clEnqueueReadBuffer(device.queue, buffers[y_vector], CL_TRUE, 0, s->bytes[y_vector],
                              s->data[y_vector], 0, NULL, NULL));
  finish_job(&job, seconds);
  return 0;
}
