// What cuBLAS and cuFFT share: errors as exceptions, and work in a stream.
#pragma once

#include <cuport_opencl.h>
#include <functional>
#include <string>
#include <vector>

namespace cuport::libraries {

/// A failed call of the runtime.
struct RuntimeFailure {
  cudaError_t code;
};

inline void check(cudaError_t code) {
  if (code != cudaSuccess) throw RuntimeFailure{code};
}

/// Device memory that lasts for the work issued while this object lives.
template <class T> class Temporary {
public:
  Temporary(size_t count, cudaStream_t stream) : stream(stream) {
    if (count) check(cudaMallocAsync(reinterpret_cast<void **>(&start), count * sizeof(T), stream));
  }
  Temporary(const Temporary &) = delete;
  ~Temporary() {
    if (start) cudaFreeAsync(start, stream);
  }
  T *get() const { return start; }

private:
  T *start = nullptr;
  cudaStream_t stream;
};

/// Returns why it failed, or nothing.
using Enqueue = std::function<std::string(_cl_command_queue *, const cuportBuffer *)>;

inline void launchOpenCl(cudaStream_t stream, const std::vector<cuportRange> &ranges, bool waits,
                         Enqueue enqueue) {
  auto call = [](void *data, _cl_command_queue *queue, const cuportBuffer *buffers) {
    static thread_local std::string failure;
    failure = (*static_cast<Enqueue *>(data))(queue, buffers);
    return failure.empty() ? nullptr : failure.c_str();
  };
  auto release = [](void *data) { delete static_cast<Enqueue *>(data); };
  check(cuportLaunchOpenCl(stream, {call, release, new Enqueue(std::move(enqueue)), waits},
                           ranges.data(), ranges.size()));
}

} // namespace cuport::libraries
