// Large pieces of memory from the driver or the system, which allocations are carved from.
#pragma once

#include "runtime/opencl/Context.h"

#include <functional>
#include <mutex>

namespace cuport::runtime {

/// How a pointer to some memory gets into a kernel.
enum class Reach : uint8_t {
  Pointer, ///< As an SVM pointer.
  Address, ///< As a number, because the driver's checks would refuse the pointer.
  Buffer,  ///< As a buffer and an offset.
  Mirror,  ///< It cannot: the kernel gets a copy, and its changes are written back.
};

struct Slab {
  Slab();
  Slab(const Slab &) = delete;
  ~Slab();

  /// Whether Migration keeps host pages at the addresses of the buffer.
  bool migrates() const { return leaveHost != nullptr; }

  const uint64_t serial; ///< Unlike addresses and handles, never used again.
  uintptr_t address = 0;
  size_t bytes = 0;
  Reach reach = Reach::Pointer;
  /// What copies go through. Null if the host can use the addresses itself.
  ClBuffer buffer;
  bool isSvm = false;
  std::function<void()> leaveHost; ///< Runs while the buffer still has its addresses.
  std::function<void()> release;   ///< Runs once the buffer is gone.
};

/// Makes slabs in the way that a device's memory model asks for.
class SlabSource {
public:
  explicit SlabSource(const Context &context);

  /// Zeroed memory on the device. Null if there is not enough.
  std::shared_ptr<Slab> makeDeviceSlab(size_t bytes);
  /// Memory that the host uses directly, and kernels too where they can. Null as above.
  std::shared_ptr<Slab> makeHostSlab(size_t bytes);
  /// The same for memory that the program already has.
  std::shared_ptr<Slab> adoptHostMemory(void *start, size_t bytes, bool mayPin);

  /// Whether a kernel can follow a pointer that it finds in memory.
  bool hasRealAddresses() const { return model != MemoryModel::Offsets; }
  Reach deviceReach() const;
  /// Whether the host has a device slab's addresses reserved, and leaves them unused.
  bool reservesAddresses() const;

private:
  ClBuffer createZeroedBuffer(size_t bytes, void *svm);
  std::shared_ptr<Slab> makeSvmSlab(size_t bytes, cl_svm_mem_flags flags);
  std::shared_ptr<Slab> makePinnedSlab(void *start, size_t bytes);
  uintptr_t addressOf(cl_mem buffer);
  bool keepsAddresses();

  const Context &context;
  MemoryModel model;
  std::mutex addressMutex;
  ClKernel addressKernel;
  ClBuffer addressResult;
};

} // namespace cuport::runtime
