/* Runs a program's own OpenCL commands in a CUDA stream, on CUDA's memory. */
#pragma once

#include "cuda_runtime_api.h"

struct _cl_command_queue;
struct _cl_mem;

/* Bytes inside one allocation. */
typedef struct cuportRange {
  const void *start;
  size_t bytes;
  int isWritten;
} cuportRange;

/* Where a range starts; valid for the commands that one call of `enqueue` adds. */
typedef struct cuportBuffer {
  struct _cl_mem *buffer;
  size_t offset;
} cuportBuffer;

typedef struct cuportOpenClWork {
  /* Adds commands to the in-order queue, with one buffer for each range. It returns null, or why
   * it failed. It may run later and on another thread, and in a graph runs at each launch. It must
   * not touch managed memory from the host. */
  const char *(*enqueue)(void *data, struct _cl_command_queue *queue, const cuportBuffer *buffers);
  /* Called once, when `enqueue` will not run again, even if the launch fails. May be null. */
  void (*release)(void *data);
  void *data;
  /* Whether `enqueue` waits for the device. */
  int waits;
} cuportOpenClWork;

#ifdef __cplusplus
extern "C"
#endif
    cudaError_t
    cuportLaunchOpenCl(cudaStream_t stream, cuportOpenClWork work, const cuportRange *ranges,
                       size_t rangeCount);
