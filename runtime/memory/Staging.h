#pragma once

#include "runtime/memory/Slab.h"

namespace cuport::runtime {

/// Moves pageable memory to and from a GPU through pinned chunks, on several threads. The driver
/// does the same on one thread, which is too slow to fill the bus.
class Staging {
public:
  Staging(const Context &context, SlabSource &source) : context(context), source(source) {}

  /// Each returns when the copy is done, or false at once if the driver would be as fast.
  bool tryWrite(cl_mem buffer, size_t offset, const std::byte *from, size_t bytes);
  bool tryRead(cl_mem buffer, size_t offset, std::byte *to, size_t bytes);

private:
  struct Lane {
    ClQueue queue;
    std::byte *chunks[2];
  };
  /// Copies bytes `begin` to `end`, `chunkBytes` at a time.
  using Move = std::function<void(const Lane &, size_t begin, size_t end, size_t chunkBytes)>;

  bool tryMove(size_t bytes, const Move &move);

  const Context &context;
  SlabSource &source;
  std::mutex mutex;
  std::shared_ptr<Slab> pinned;
  std::vector<Lane> lanes;
};

} // namespace cuport::runtime
