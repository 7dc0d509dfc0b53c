// Copies and fills of boxes of bytes, between any kinds of memory.
#pragma once

#include "runtime/memory/Allocations.h"

namespace cuport::runtime {

class Queue;

struct Extent {
  size_t width = 0; ///< In bytes.
  size_t height = 1;
  size_t depth = 1;

  size_t bytes() const { return width * height * depth; }
  bool isEmpty() const { return width == 0 || height == 0 || depth == 0; }
};

/// Where a box of bytes lies.
struct Region {
  Region() = default;
  Region(const void *start, size_t pitch = 0, size_t slicePitch = 0)
      : start(static_cast<std::byte *>(const_cast<void *>(start))), pitch(pitch),
        slicePitch(slicePitch) {}

  std::byte *start = nullptr;
  size_t pitch = 0;      ///< Zero if the rows have no gaps.
  size_t slicePitch = 0; ///< Zero if the slices have none.
};

struct Copy {
  Region to, from;
  Extent extent;
  cudaMemcpyKind kind = cudaMemcpyDefault;
};

struct Fill {
  Region to;
  Extent extent;
  uint32_t value = 0;
  uint32_t valueBytes = 1;
};

/// A region that has been checked against the allocation that holds it.
struct Place : Region {
  Allocation allocation;
  size_t span = 0; ///< From the first byte to the last.

  bool migrates() const { return allocation && allocation.slab->migrates(); }
  cl_mem buffer() const { return allocation ? allocation.slab->buffer.get() : nullptr; }
  size_t offset() const { return reinterpret_cast<uintptr_t>(start) - allocation.slab->address; }
};

/// A copy whose arguments have been checked.
class CheckedCopy {
public:
  explicit CheckedCopy(const Copy &copy);

  /// Whether the device can do it alone, so that it may be enqueued.
  bool isDeviceWork(const Context &context) const;
  /// Whether it is one for ShortCopies.
  bool isShortFor(const Context &context) const;
  void enqueue(Queue &queue) const;
  /// Copies after the queue's earlier work, and returns when that is done.
  void run(Queue &queue) const;

  Place to, from;
  Extent extent;
};

/// A fill whose arguments have been checked. Its functions are those of CheckedCopy.
class CheckedFill {
public:
  explicit CheckedFill(const Fill &fill);

  bool isDeviceWork(const Context &context) const;
  void enqueue(Queue &queue) const;
  void run(Queue &queue) const;
  void runWithoutQueue() const;

  Place to;
  Extent extent;

private:
  void enqueueOn(cl_command_queue queue) const;

  uint32_t value, valueBytes;
};

/// Throws if the work could not be done.
inline void validate(const Copy &copy) { (void)CheckedCopy(copy); }
inline void validate(const Fill &fill) { (void)CheckedFill(fill); }

/// Copies at once, whatever the streams are doing.
void copyNow(void *to, const void *from, size_t bytes);
void zeroNow(void *to, size_t bytes);

} // namespace cuport::runtime
