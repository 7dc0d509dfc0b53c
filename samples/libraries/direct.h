// For timing an OpenCL library without cuport's layer, on the same device.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <cuport_opencl.h>

/// The default stream lends its queue to `work`.
template <class Work> void withQueue(Work work) {
  auto call = [](void *data, cl_command_queue queue, const cuportBuffer *) -> const char * {
    (*static_cast<Work *>(data))(queue);
    return nullptr;
  };
  cuportLaunchOpenCl(nullptr, {call, nullptr, &work, true}, nullptr, 0);
  cudaDeviceSynchronize();
}

template <class Value> Value askQueue(cl_command_queue queue, cl_command_queue_info name) {
  Value value;
  clGetCommandQueueInfo(queue, name, sizeof value, &value, nullptr);
  return value;
}

inline cl_mem zeros(cl_command_queue queue, size_t bytes) {
  cl_mem buffer = clCreateBuffer(askQueue<cl_context>(queue, CL_QUEUE_CONTEXT), CL_MEM_READ_WRITE,
                                 bytes, nullptr, nullptr);
  const int zero = 0;
  clEnqueueFillBuffer(queue, buffer, &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr);
  return buffer;
}
