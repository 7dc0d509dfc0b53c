#pragma once

#include "runtime/memory/Slab.h"

namespace cuport::runtime {

/// Moves pageable memory to and from a GPU through a pinned ring, which several threads fill or
/// drain. The driver does the same on one thread, which is too slow to keep the bus busy.
class Staging {
public:
  Staging(const Context &context, SlabSource &source) : context(context), source(source) {}

  /// Pins the ring if a copy of this size would, which takes milliseconds.
  void prepareFor(size_t bytes);
  /// Each returns when the copy is done, and leaves it to the driver if that is as fast.
  void write(cl_mem buffer, size_t offset, const std::byte *from, size_t bytes);
  void read(cl_mem buffer, size_t offset, std::byte *to, size_t bytes);

private:
  bool suits(size_t bytes) const;
  void growRing();
  bool tryMove(cl_mem buffer, size_t offset, std::byte *host, size_t bytes, bool isToHost);

  const Context &context;
  SlabSource &source;
  std::mutex mutex;
  std::shared_ptr<Slab> ring;
  ClQueue queue;
  size_t movedBytes = 0;
};

} // namespace cuport::runtime
