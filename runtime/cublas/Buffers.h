// OpenCL buffers that are made for CLBlast's sake.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120

#include "runtime/cublas/Handle.h"

#include <CL/cl.h>
#include <mutex>

namespace cuport::blas {

/// CLBlast would allocate the room for a product's padded copies at each call, which takes longer
/// than a small product does.
class ProductRoom {
public:
  ~ProductRoom() { release(); }

  /// Null, for none or for more than is worth keeping, leaves it to CLBlast.
  cl_mem take(cl_command_queue user, size_t wanted);

  std::mutex mutex;

private:
  void release();

  cl_command_queue queue = nullptr;
  cl_mem buffer = nullptr;
  size_t bytes = 0;
};

/// A copy with no gaps of `columns` runs of `width` bytes, which lie `pitch` apart.
class BufferCopy {
public:
  BufferCopy(cl_command_queue queue, cuportBuffer original, size_t width, size_t columns,
             size_t pitch);
  BufferCopy(const BufferCopy &) = delete;
  ~BufferCopy();

  /// These say whether they worked.
  bool read() const { return transfer(false); }
  bool writeBack() const { return transfer(true); }

  cl_mem buffer;

private:
  bool transfer(bool toOriginal) const;

  cl_command_queue queue;
  cuportBuffer original;
  size_t width, columns, pitch;
};

} // namespace cuport::blas
