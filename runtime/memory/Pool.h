#pragma once

#include "runtime/memory/Slab.h"

#include <map>
#include <set>

namespace cuport::runtime {

/// Carves pieces from slabs, best fit first, and keeps freed memory for the next request. Slabs
/// have margins and pieces have gaps, because real programs read a little out of bounds.
class Pool {
public:
  static constexpr size_t kAlignment = 512;

  struct Limits {
    size_t totalBytes;
    size_t slabBytes; ///< The largest slab that can be made.
    size_t leastSlabBytes = size_t{8} << 20;
  };
  struct Piece {
    uintptr_t address = 0;
    Slab *slab = nullptr;
    size_t staleBytes = 0; ///< So many at its start may have been part of an earlier piece.
  };
  using MakeSlab = std::function<std::shared_ptr<Slab>(size_t bytes)>;

  Pool(Limits limits, MakeSlab makeSlab) : limits(limits), makeSlab(std::move(makeSlab)) {}

  /// A piece without a slab if the memory has run out.
  Piece take(size_t bytes);
  void giveBack(uintptr_t address, size_t bytes);
  /// Returns the slabs that hold nothing.
  void trim();

  size_t usedBytes() const;
  size_t reservedBytes() const;
  std::vector<std::shared_ptr<Slab>> slabs() const;

private:
  struct Owned {
    std::shared_ptr<Slab> slab;
    uintptr_t start; ///< Of the part between the margins.
    size_t usedBytes = 0;
    uintptr_t untouched = 0; ///< No piece has reached beyond this.
  };

  bool grow(size_t bytes);
  void releaseIdle(size_t bytesToKeep);
  Owned &ownerOf(uintptr_t address);
  void addFree(uintptr_t address, size_t bytes);
  size_t removeFree(uintptr_t address);

  const Limits limits;
  const MakeSlab makeSlab;
  mutable std::mutex mutex;
  std::map<uintptr_t, Owned> owned;
  std::map<uintptr_t, size_t> freeByAddress;
  std::set<std::pair<size_t, uintptr_t>> freeBySize;
  size_t used = 0;
  size_t reserved = 0;
};

} // namespace cuport::runtime
