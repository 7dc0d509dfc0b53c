#include "runtime/memory/Pool.h"

#include "runtime/image/DeviceAbi.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

constexpr size_t kMarginBytes = 256 * kKibibyte;
constexpr size_t kLargestSharedSlabBytes = 256 * kMebibyte;
/// Slabs start their pieces at different offsets in a page, so that equal indices of large arrays
/// do not meet in one cache set.
constexpr size_t kStaggerBytes = 9 * Pool::kAlignment;
constexpr size_t kStaggerSteps = 16;
constexpr size_t kOverheadBytes = 2 * kMarginBytes + kStaggerSteps * kStaggerBytes;
/// Idle slabs are kept up to this share of the memory.
constexpr size_t kIdleShare = 8;

/// The gap also keeps `array - 1` and `array + size` from seeming to point into a neighbour.
size_t withGap(size_t bytes) { return roundUp(bytes, Pool::kAlignment) + Pool::kAlignment; }

} // namespace

Pool::Piece Pool::take(size_t bytes) {
  if (bytes > limits.totalBytes) return {};
  bytes = withGap(bytes);
  const std::lock_guard lock(mutex);
  auto fit = freeBySize.lower_bound({bytes, 0});
  if (fit == freeBySize.end()) {
    if (!grow(bytes)) return {};
    fit = freeBySize.lower_bound({bytes, 0});
  }
  const uintptr_t address = fit->second;
  const size_t available = removeFree(address);
  if (available > bytes) addFree(address + bytes, available - bytes);
  Owned &owner = ownerOf(address);
  owner.usedBytes += bytes;
  used += bytes;
  const size_t staleBytes = std::clamp(owner.untouched, address, address + bytes) - address;
  owner.untouched = std::max(owner.untouched, address + bytes);
  return {address, owner.slab.get(), staleBytes};
}

void Pool::giveBack(uintptr_t address, size_t bytes) {
  bytes = withGap(bytes);
  const std::lock_guard lock(mutex);
  Owned &owner = ownerOf(address);
  owner.usedBytes -= bytes;
  used -= bytes;
  // The margins keep the free ranges of two slabs from touching.
  if (freeByAddress.contains(address + bytes)) bytes += removeFree(address + bytes);
  if (auto before = freeByAddress.lower_bound(address);
      before != freeByAddress.begin() && (--before, before->first + before->second == address)) {
    address = before->first;
    bytes += removeFree(address);
  }
  addFree(address, bytes);
  if (owner.usedBytes == 0) releaseIdle(limits.totalBytes / kIdleShare);
}

bool Pool::grow(size_t bytes) {
  const size_t needed = bytes + kOverheadBytes;
  // Growing with the memory in use keeps the number of slabs low.
  const size_t roomy = std::max(
      needed, std::min(std::clamp(reserved, limits.leastSlabBytes, kLargestSharedSlabBytes),
                       limits.slabBytes / kAlignment * kAlignment));
  auto tryMake = [&](size_t size) {
    return size <= limits.slabBytes && reserved + size <= limits.totalBytes ? makeSlab(size)
                                                                            : nullptr;
  };
  std::shared_ptr<Slab> slab = tryMake(roomy);
  if (!slab) {
    releaseIdle(0);
    slab = tryMake(needed);
  }
  if (!slab || slab->address + slab->bytes > image::kTaggedPointerBase) return false;
  const uintptr_t start = roundUp(slab->address + kMarginBytes, kAlignment) +
                          owned.size() % kStaggerSteps * kStaggerBytes;
  addFree(start, slab->bytes - kOverheadBytes);
  reserved += slab->bytes;
  owned.emplace(slab->address, Owned{slab, start});
  return true;
}

void Pool::releaseIdle(size_t bytesToKeep) {
  std::erase_if(owned, [&](const auto &entry) {
    const Owned &owner = entry.second;
    if (owner.usedBytes != 0) return false;
    if (owner.slab->bytes <= bytesToKeep) {
      bytesToKeep -= owner.slab->bytes;
      return false;
    }
    removeFree(owner.start);
    reserved -= owner.slab->bytes;
    return true;
  });
}

void Pool::trim() {
  const std::lock_guard lock(mutex);
  releaseIdle(0);
}

size_t Pool::usedBytes() const {
  const std::lock_guard lock(mutex);
  return used;
}

size_t Pool::reservedBytes() const {
  const std::lock_guard lock(mutex);
  return reserved;
}

std::vector<std::shared_ptr<Slab>> Pool::slabs() const {
  const std::lock_guard lock(mutex);
  std::vector<std::shared_ptr<Slab>> all;
  for (const auto &[address, owner] : owned) all.push_back(owner.slab);
  return all;
}

Pool::Owned &Pool::ownerOf(uintptr_t address) {
  return std::prev(owned.upper_bound(address))->second;
}

void Pool::addFree(uintptr_t address, size_t bytes) {
  freeByAddress.emplace(address, bytes);
  freeBySize.emplace(bytes, address);
}

size_t Pool::removeFree(uintptr_t address) {
  const size_t bytes = freeByAddress.extract(address).mapped();
  freeBySize.erase({bytes, address});
  return bytes;
}

} // namespace cuport::runtime
