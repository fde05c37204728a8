// The little OpenCL that a host program needs, on the first GPU, or else on the first device.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

struct Device {
  cl_context context;
  cl_command_queue queue;
  cl_program program;
};

static inline void require(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL failed with %d\n", status);
  exit(1);
}

static inline cl_device_id find_device(cl_device_type type) {
  cl_platform_id platforms[16] = {NULL};
  require(clGetPlatformIDs(16, platforms, NULL));
  cl_device_id id = NULL;
  for (int i = 0; i < 16 && platforms[i] != NULL; ++i) {
    if (clGetDeviceIDs(platforms[i], type, 1, &id, NULL) == CL_SUCCESS) return id;
  }
  return NULL;
}

static inline struct Device open_device(const char* source) {
  cl_device_id id = find_device(CL_DEVICE_TYPE_GPU);
  if (id == NULL) id = find_device(CL_DEVICE_TYPE_ALL);
  if (id == NULL) require(CL_DEVICE_NOT_FOUND);
  struct Device device = {.context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL)};
  device.queue = clCreateCommandQueue(device.context, id, 0, NULL);
  device.program = clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
  require(clBuildProgram(device.program, 1, &id, "", NULL, NULL));
  return device;
}
