#include "runtime/memory/Memory.h"

#include "runtime/memory/Quarantine.h"
#include "runtime/memory/Staging.h"
#include "runtime/support/Arithmetic.h"

#include <unistd.h>

namespace cuport::runtime {
namespace {

Pool::Limits hostLimits() {
  const size_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  // Pinning takes half a millisecond for each mebibyte.
  return {bytes, bytes, kMebibyte};
}

/// Nothing is ever evicted, so half is kept for cudaMalloc.
Pool::Limits migratingLimits(const DeviceInfo &device) {
  return {device.memoryBytes / 2, device.largestBufferBytes};
}

bool isAdopted(AllocationKind kind) {
  return kind == AllocationKind::Registered || kind == AllocationKind::ManagedSymbol;
}

} // namespace

Memory::Memory(const Context &context)
    : context(context), source(context),
      devicePool({context.info.memoryBytes, context.info.largestBufferBytes},
                 [this](size_t bytes) { return source.makeDeviceSlab(bytes); }),
      hostPool(hostLimits(), [this](size_t bytes) { return source.makeHostSlab(bytes); }),
      pinnedStaging(std::make_unique<Staging>(context, source)),
      managed(context, source, *pinnedStaging),
      migratingPool(migratingLimits(context.info),
                    [this](size_t bytes) { return managed.makeSlab(bytes); }) {}

Memory::~Memory() = default;

Pool &Memory::poolOf(AllocationKind kind) {
  const bool isOnHost = kind == AllocationKind::Managed || kind == AllocationKind::Pinned ||
                        kind == AllocationKind::InternalPinned;
  return isOnHost ? hostPool : devicePool;
}

Allocation Memory::allocate(size_t bytes, AllocationKind kind, unsigned flags) {
  bytes = std::max<size_t>(bytes, 1);
  Pool::Piece piece = poolOf(kind).take(bytes);
  if (!piece.slab) {
    migratingPool.trim();
    piece = poolOf(kind).take(bytes);
  }
  if (const size_t most = context.info.largestBufferBytes;
      !piece.slab && &poolOf(kind) == &devicePool && bytes + kMebibyte > most &&
      bytes < availableBytes() && most < context.info.memoryBytes)
    failAndExplain(cudaErrorMemoryAllocation,
                   join("an allocation on ", context.info.name, " must be smaller than ",
                        most / kMebibyte, " MiB, however much memory is free"));
  if (!piece.slab) fail(cudaErrorMemoryAllocation, join("no room for ", bytes, " bytes"));
  if (kind == AllocationKind::Device) pinnedStaging->prepareFor(bytes);
  return enter(poolOf(kind), {piece.address, bytes, kind, flags, this, piece.slab,
                              std::min(bytes, piece.staleBytes)});
}

Allocation Memory::tryAllocateMigrating(size_t bytes, unsigned flags) {
  const Pool::Piece piece = migratingPool.take(bytes);
  if (!piece.slab) return {};
  return enter(migratingPool,
               {piece.address, bytes, AllocationKind::Managed, flags, this, piece.slab});
}

Allocation Memory::enter(Pool &pool, const Allocation &allocation) {
  if (addAllocation(allocation)) return allocation;
  pool.giveBack(allocation.address, allocation.bytes);
  failAndExplain(cudaErrorMemoryAllocation,
                 join("the driver of ", context.info.name,
                      " gave out an address that is already in use; set CUPORT_MEMORY=offsets"));
}

Allocation Memory::adopt(void *start, size_t bytes, AllocationKind kind, unsigned flags) {
  const auto address = reinterpret_cast<uintptr_t>(start);
  std::shared_ptr<Slab> slab =
      source.adoptHostMemory(start, bytes, /*mayPin=*/kind == AllocationKind::Registered);
  const Allocation allocation{address, bytes, kind, flags, this, slab.get()};
  const std::lock_guard lock(adoptedMutex);
  require(addAllocation(allocation), "part of the range is already known to CUDA",
          cudaErrorHostMemoryAlreadyRegistered);
  adopted[address] = std::move(slab);
  return allocation;
}

void Memory::free(const Allocation &allocation) {
  if (!removeAllocation(allocation.address)) return;
  if (!isAdopted(allocation.kind) && isWatchingFreedMemory()) {
    for (const Allocation &old : quarantine(allocation)) old.owner->giveBack(old);
    return;
  }
  if (!isAdopted(allocation.kind)) return giveBack(allocation);
  const std::lock_guard lock(adoptedMutex);
  adopted.erase(allocation.address);
}

void Memory::giveBack(const Allocation &allocation) {
  Pool &pool = allocation.slab->migrates() ? migratingPool : poolOf(allocation.kind);
  pool.giveBack(allocation.address, allocation.bytes);
}

size_t Memory::availableBytes() const {
  const size_t used = devicePool.usedBytes() + migratingPool.usedBytes();
  return context.info.memoryBytes - std::min(used, context.info.memoryBytes);
}

void Memory::trim() {
  migratingPool.trim();
  devicePool.trim();
  hostPool.trim();
}

std::vector<std::shared_ptr<Slab>> Memory::slabs() const {
  std::vector<std::shared_ptr<Slab>> all = devicePool.slabs();
  for (const Pool *pool : {&hostPool, &migratingPool})
    for (std::shared_ptr<Slab> &slab : pool->slabs()) all.push_back(std::move(slab));
  return all;
}

} // namespace cuport::runtime
