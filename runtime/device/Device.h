#pragma once

#include "runtime/device/StatusBuffer.h"
#include "runtime/device/Stream.h"
#include "runtime/device/StreamOrderedMemory.h"

namespace cuport::runtime {

/// All that CUDA keeps in a device's primary context. A device is never destroyed.
class Device {
public:
  Device(const DeviceInfo &info, int ordinal);

  std::shared_ptr<Stream> createStream(unsigned flags);
  /// Waits for the stream's work.
  void destroyStream(Stream &stream);
  /// Does not wait: the stream ends at a later call, once its work is done.
  void retireStream(std::shared_ptr<Stream> stream);
  std::vector<std::shared_ptr<Stream>> createdStreams();

  /// As Stream::synchronize, for all streams.
  void synchronize();
  /// Waits for all streams, whether or not they fail.
  void quiesce();
  /// Frees all memory and streams, and forgets a failure. The modules must have been unloaded.
  void reset();

  /// A kernel's failure is sticky: every later call on the device reports it.
  void noteFailure(cudaError_t code);
  cudaError_t failure() const { return stickyError; }
  void throwIfFailed() const;
  void collectStatus();
  /// Runs something that waits for the device, and makes a fault that it finds sticky.
  template <class Wait> auto watch(Wait wait) {
    try {
      return wait();
    } catch (const Error &error) {
      if (error.code == cudaErrorIllegalAddress) noteFailure(error.code);
      throw;
    }
  }

  size_t limit(cudaLimit which);
  void setLimit(cudaLimit which, size_t value);
  /// The memory behind device malloc, made on first use.
  Allocation heap();

  const DeviceInfo &info;
  const Context context;
  Memory memory;
  ServiceKernels services;
  std::once_flag hasLoadedUsualPrograms;
  StatusBuffer status;
  StreamOrderedMemory streamOrdered;
  const std::shared_ptr<Stream> defaultStream;

  std::atomic<unsigned> flags = 0;
  std::atomic<cudaFuncCache> cachePreference = cudaFuncCachePreferNone;
  std::atomic<uint64_t> enabledPeers = 0; ///< A bit for each ordinal.

private:
  using Limits = std::array<size_t, cudaLimitPersistingL2CacheSize + 1>;
  static Limits defaultLimits();
  void destroyRetiredStreams();

  std::atomic<cudaError_t> stickyError = cudaSuccess;
  std::mutex mutex;
  std::vector<std::shared_ptr<Stream>> streams;
  std::vector<std::shared_ptr<Stream>> retired; ///< Also among `streams`.
  Limits limits = defaultLimits();
  OwnedAllocation heapMemory;
};

} // namespace cuport::runtime
