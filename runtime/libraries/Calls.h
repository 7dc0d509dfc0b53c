// What the libraries share: errors as exceptions, and work in a stream.
#pragma once

#include <array>
#include <cuport_opencl.h>
#include <functional>
#include <library_types.h>
#include <new>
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

/// The answers that each library has a code for.
enum class Refusal { InvalidValue, NotSupported };

template <class Status = Refusal>
void require(bool holds, Status otherwise = Refusal::InvalidValue) {
  if (!holds) throw otherwise;
}

template <class T> T &deref(T *pointer) {
  require(pointer);
  return *pointer;
}

/// Runs the body of an entry point, which may also throw the library's own codes.
template <auto kInvalid, auto kNotSupported, auto kNoMemory, auto kFailed, class Body>
auto statusOf(Body body) -> decltype(kInvalid) {
  try {
    body();
    return {};
  } catch (decltype(kInvalid) status) {
    return status;
  } catch (Refusal refusal) {
    return refusal == Refusal::InvalidValue ? kInvalid : kNotSupported;
  } catch (const RuntimeFailure &failure) {
    return failure.code == cudaErrorMemoryAllocation ? kNoMemory : kFailed;
  } catch (const std::bad_alloc &) {
    return kNoMemory;
  }
}

inline int versionPart(libraryPropertyType property, std::array<int, 3> version) {
  require(property >= MAJOR_VERSION && property <= PATCH_LEVEL);
  return version[property];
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

/// Has `compute` write a value on the device, and takes it to `result`.
template <class Compute>
void deliver(cudaStream_t stream, bool isOnHost, void *result, size_t bytes, Compute compute) {
  require(result);
  const Temporary<char> copy(isOnHost ? bytes : 0, stream);
  compute(isOnHost ? copy.get() : result);
  if (!isOnHost) return;
  check(cudaMemcpyAsync(result, copy.get(), bytes, cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));
}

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
