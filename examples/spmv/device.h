// The little OpenCL that a host program needs, on the first device.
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

static inline struct Device open_device(const char* source) {
  cl_platform_id platform = NULL;
  cl_device_id id = NULL;
  require(clGetPlatformIDs(1, &platform, NULL));
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, NULL));
  struct Device device = {.context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL)};
  device.queue = clCreateCommandQueue(device.context, id, 0, NULL);
  device.program = clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
  require(clBuildProgram(device.program, 1, &id, "", NULL, NULL));
  return device;
}
