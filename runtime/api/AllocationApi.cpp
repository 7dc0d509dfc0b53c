// Allocating and freeing every kind of linear memory.
#include "runtime/api/Call.h"
#include "runtime/graph/Capture.h"
#include "runtime/graph/GraphMemory.h"
#include "runtime/kernel/Registry.h"
#include "runtime/support/Arithmetic.h"
#include "runtime/support/HandleTable.h"
#include "runtime/support/Immortal.h"

#include <algorithm>
#include <cstring>

using namespace cuport::runtime;

namespace {

using Kind = AllocationKind;

Device &deviceOf(const Allocation &allocation) {
  return deviceAt(allocation.owner->context.ordinal);
}

void allocate(void **pointer, size_t bytes, Kind kind, unsigned flags = 0) {
  deref(pointer) = nullptr;
  Device &device = currentDevice();
  if (!bytes) return;
  const Allocation allocation = device.memory.allocate(bytes, kind, flags);
  // NVIDIA's driver wipes the memory that it takes back, so programs forget to clear their sums.
  zeroNow(allocation.start(), allocation.staleBytes);
  *pointer = allocation.start();
}

Allocation allocationStartingAt(void *pointer, std::initializer_list<Kind> kinds) {
  const Allocation allocation = findAllocation(pointer);
  require(allocation && allocation.start() == pointer &&
              std::find(kinds.begin(), kinds.end(), allocation.kind) != kinds.end(),
          "no allocation of this kind starts at the pointer");
  return allocation;
}

/// As in CUDA, freeing waits for all work that might use the memory.
void freeWhenIdle(const Allocation &allocation) {
  Device &owner = deviceOf(allocation);
  owner.streamOrdered.noteFreed(allocation);
  for (Device *device : startedDevices())
    if (device != &owner && (allocation.kind != Kind::Device || device->enabledPeers))
      device->quiesce();
  owner.synchronize();
  if (const auto node =
          allocation.kind == Kind::Graph ? GraphMemory::at(allocation.start()) : nullptr)
    node->noteFreed();
  else
    owner.memory.free(allocation);
}

bool isHostKind(const Allocation &allocation) {
  return allocation && (allocation.kind == Kind::Pinned || allocation.kind == Kind::Registered);
}

bool isManagedKind(const Allocation &allocation) {
  return allocation && (allocation.kind == Kind::Managed || allocation.kind == Kind::ManagedSymbol);
}

/// A small allocation may be a flag that the host sets for a running kernel, and it could not reach
/// the host then. It is zeroed on the host, which is likely to touch it or its neighbours next.
void *allocateManaged(size_t bytes) {
  constexpr size_t kSmallBytes = 256 * kKibibyte;
  Memory &memory = currentDevice().memory;
  const bool isSmall = bytes < kSmallBytes;
  Allocation allocation;
  if (memory.migration().isPossible() && !(isSmall && hasWaitingKernel()))
    allocation = memory.tryAllocateMigrating(bytes, cudaHostAllocMapped);
  if (!allocation) allocation = memory.allocate(bytes, Kind::Managed, cudaHostAllocMapped);
  // CUDA's managed memory starts as zeros, and programs rely on it.
  if (isSmall) return std::memset(allocation.start(), 0, bytes);
  zeroNow(allocation.start(), bytes);
  return allocation.start();
}

void requireManaged(const void *pointer, size_t bytes) {
  const bool reachesAllMemory = currentDevice().info.memoryModel == MemoryModel::Host;
  require(pointer && bytes, "the range is empty");
  const Allocation allocation = findAllocation(pointer);
  if (!allocation && reachesAllMemory) return;
  require(isManagedKind(allocation) &&
              bytes <= allocation.address + allocation.bytes - reinterpret_cast<uintptr_t>(pointer),
          "the range is not managed memory");
}

void requireLocation(cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice &&
              location.type <= cudaMemLocationTypeHostNumaCurrent,
          "no such kind of location");
}

bool namesNoDevice(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice &&
         (location.id < 0 || location.id >= deviceCount());
}

struct Pools {
  HandleTable<cudaMemPool_t, MemoryPool, cudaErrorInvalidValue> table;
  std::mutex mutex;
  std::map<int, cudaMemPool_t> defaults, current;
};

Pools &pools() { return immortal<Pools>(); }

cudaMemPool_t defaultPool(int ordinal) {
  deviceInfoAt(ordinal);
  const std::lock_guard lock(pools().mutex);
  cudaMemPool_t &pool = pools().defaults[ordinal];
  if (!pool) pool = pools().table.add(std::make_shared<MemoryPool>(ordinal));
  return pool;
}

cudaMemPool_t currentPool(int ordinal) {
  cudaMemPool_t fallback = defaultPool(ordinal);
  const std::lock_guard lock(pools().mutex);
  return pools().current.try_emplace(ordinal, fallback).first->second;
}

void allocateInStream(void **pointer, size_t bytes, cudaMemPool_t handle, Stream &stream) {
  deref(pointer) = nullptr;
  const std::shared_ptr<MemoryPool> pool = pools().table.at(handle);
  Device &device = deviceAt(pool->ordinal);
  if (bytes == 0) return;
  if (!stream.capture) {
    requireNoCapture(stream);
    *pointer = device.streamOrdered.allocate(bytes, stream, pool).start();
    return;
  }
  const std::shared_ptr<GraphMemory> memory = GraphMemory::make(device.memory, bytes);
  captureWork(stream, MemoryAlloc{memory});
  *pointer = memory->storage->start();
}

} // namespace

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  return apiCall(__func__, [&] { allocate(pointer, bytes, Kind::Device); });
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  return apiCall(__func__, [&] {
    require(width <= INT_MAX, "the rows are too long", cudaErrorMemoryAllocation);
    deref(pitch) = height ? roundUp(width, Pool::kAlignment) : 0;
    allocate(pointer, saturatingMultiply(*pitch, height), Kind::Device);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
  if (!pointer) return noteError(cudaErrorInvalidValue);
  pointer->xsize = extent.width;
  pointer->ysize = extent.height;
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width,
                         saturatingMultiply(extent.height, extent.depth));
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags) {
  return apiCall(__func__, [&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "unknown flags");
    deref(pointer) = nullptr;
    currentDevice();
    if (bytes) *pointer = allocateManaged(bytes);
  });
}

cudaError_t cudaFree(void *pointer) {
  return apiCall(__func__, [&] {
    currentDevice();
    if (pointer)
      freeWhenIdle(allocationStartingAt(pointer, {Kind::Device, Kind::Managed, Kind::Graph}));
  });
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  return apiCall(__func__, [&] {
    const Device &device = currentDevice();
    if (available) *available = device.memory.availableBytes();
    if (total) *total = device.info.memoryBytes;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  return apiCall(__func__, [&] {
    auto *address = const_cast<void *>(pointer);
    adoptManagedVariables(deviceAt(currentOrdinal()));
    const Allocation allocation = findAllocation(pointer);
    deref(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
    if (!allocation) return;
    attributes->type = isHostKind(allocation)      ? cudaMemoryTypeHost
                       : isManagedKind(allocation) ? cudaMemoryTypeManaged
                                                   : cudaMemoryTypeDevice;
    attributes->device = allocation.owner->context.ordinal;
    attributes->devicePointer = address;
    if (attributes->type == cudaMemoryTypeDevice) attributes->hostPointer = nullptr;
  });
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
  return apiCall(__func__, [&] {
    require(!(flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)),
            "unknown flags");
    allocate(pointer, bytes, Kind::Pinned, flags | cudaHostAllocMapped);
  });
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *pointer) {
  return apiCall(__func__, [&] {
    if (pointer) freeWhenIdle(allocationStartingAt(pointer, {Kind::Pinned}));
  });
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags) {
  return apiCall(__func__, [&] {
    require(pointer && bytes && bytes <= PTRDIFF_MAX && flags < 2 * cudaHostRegisterReadOnly,
            "no memory, or unknown flags");
    const Allocation known = findAllocation(pointer);
    require(!known || known.kind == Kind::Registered, "CUDA allocated this memory");
    currentDevice().memory.adopt(pointer, bytes, Kind::Registered, flags | cudaHostRegisterMapped);
  });
}

cudaError_t cudaHostUnregister(void *pointer) {
  return apiCall(__func__, [&] {
    require(!pointer || findAllocation(pointer), "CUDA does not know this memory",
            cudaErrorHostMemoryNotRegistered);
    freeWhenIdle(allocationStartingAt(pointer, {Kind::Registered}));
  });
}

cudaError_t cudaHostGetDevicePointer(void **devicePointer, void *hostPointer, unsigned flags) {
  return apiCall(__func__, [&] {
    require(flags == 0 && isHostKind(findAllocation(hostPointer)), "the memory is not pinned");
    deref(devicePointer) = hostPointer;
  });
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer) {
  return apiCall(__func__, [&] {
    const Allocation allocation = findAllocation(pointer);
    require(isHostKind(allocation) || isManagedKind(allocation), "the memory is not pinned");
    deref(flags) = allocation.flags;
  });
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t handle) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Stream> stream = streamOf(handle);
    require(flags == 0, "unknown flags");
    requireLocation(location);
    require(!namesNoDevice(location), "no device has this number", cudaErrorInvalidDevice);
    requireManaged(pointer, bytes);
    const Allocation allocation = findAllocation(pointer);
    if (!allocation || !allocation.slab->migrates() || stream->capture) return;
    const Migration::Range range(pointer, bytes);
    Migration &migration = allocation.owner->migration();
    if (location.type != cudaMemLocationTypeDevice)
      stream->enqueueSlow([range, &migration](Queue &) { migration.moveToHost(range); });
    else if (location.id == allocation.owner->context.ordinal)
      stream->enqueue([range, &migration](Queue &) { migration.lend({&range, 1}, [] {}); });
  });
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return apiCall(__func__, [&] {
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
            "no such advice");
    requireLocation(location);
    const bool usesLocation =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    require(!usesLocation || !namesNoDevice(location), "no device has this number");
    requireManaged(pointer, bytes);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes,
                                     unsigned flags) {
  return apiCall(__func__, [&] {
    const bool isLegacy = streamOf(stream) == currentDevice().defaultStream;
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                (flags == cudaMemAttachSingle && !isLegacy),
            "unknown flags, or no single stream");
    const Allocation allocation = findAllocation(pointer);
    require(!allocation || !bytes || bytes == allocation.bytes, "it is only part of an allocation");
    requireManaged(pointer, std::max<size_t>(bytes, 1));
  });
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t handle) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Stream> stream = streamOf(handle);
    allocateInStream(pointer, bytes, currentPool(stream->device.context.ordinal), *stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return apiCall(__func__, [&] { allocateInStream(pointer, bytes, pool, *streamOf(stream)); });
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t handle) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Stream> stream = streamOf(handle);
    if (!pointer) return;
    if (const std::shared_ptr<GraphMemory> node = GraphMemory::at(pointer))
      return stream->capture ? captureWork(*stream, MemoryFree{node}) : node->noteFreed();
    require(!stream->capture, "a graph can free only what a graph allocated");
    const Allocation allocation = allocationStartingAt(pointer, {Kind::Device, Kind::Managed});
    require(allocation.kind == Kind::Device, "managed memory is in no pool", cudaErrorNotSupported);
    deviceOf(allocation).streamOrdered.free(allocation, *stream);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  return apiCall(__func__, [&] { deref(pool) = defaultPool(device); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  return apiCall(__func__, [&] { deref(pool) = currentPool(device); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return apiCall(__func__, [&] {
    require(pools().table.at(pool)->ordinal == device, "the pool is another device's");
    const std::lock_guard lock(pools().mutex);
    pools().current[device] = pool;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
  return apiCall(__func__, [&] {
    const cudaMemLocation location = deref(properties).location;
    requireLocation(location);
    require(!namesNoDevice(location), "no device has this number");
    if (properties->handleTypes != cudaMemHandleTypeNone ||
        location.type != cudaMemLocationTypeDevice ||
        properties->allocType != cudaMemAllocationTypePinned)
      failAndExplain(cudaErrorNotSupported,
                     "a memory pool must hold a device's memory, for this process alone");
    deref(pool) = pools().table.add(std::make_shared<MemoryPool>(location.id, properties->maxSize));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return apiCall(__func__, [&] {
    require(pool != defaultPool(pools().table.at(pool)->ordinal), "it is a default pool");
    pools().table.remove(pool);
    const std::lock_guard lock(pools().mutex);
    std::erase_if(pools().current, [&](const auto &entry) { return entry.second == pool; });
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytesToKeep*/) {
  return apiCall(__func__, [&] {
    Device &device = deviceAt(pools().table.at(pool)->ordinal);
    device.streamOrdered.reclaim();
    device.memory.trim();
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return apiCall(__func__, [&] { deviceAt(device).memory.trim(); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void *value) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<MemoryPool> pool = pools().table.at(handle);
    require(value, "the value is null");
    switch (attribute) {
    case cudaMemPoolReuseFollowEventDependencies:
    case cudaMemPoolReuseAllowOpportunistic:
    case cudaMemPoolReuseAllowInternalDependencies:
      pool->reusePolicies[attribute - 1] = *static_cast<int *>(value);
      return;
    case cudaMemPoolAttrReleaseThreshold:
      pool->releaseThreshold = *static_cast<uint64_t *>(value);
      return;
    case cudaMemPoolAttrReservedMemHigh:
    case cudaMemPoolAttrUsedMemHigh:
      require(*static_cast<uint64_t *>(value) == 0, "a high mark can only be reset");
      pool->mostUsedBytes = pool->usedBytes.load();
      return;
    default: fail(cudaErrorInvalidValue, "the attribute cannot be set");
    }
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void *value) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<MemoryPool> pool = pools().table.at(handle);
    require(value, "the value is null");
    auto *bytes = static_cast<uint64_t *>(value);
    switch (attribute) {
    case cudaMemPoolReuseFollowEventDependencies:
    case cudaMemPoolReuseAllowOpportunistic:
    case cudaMemPoolReuseAllowInternalDependencies:
      *static_cast<int *>(value) = pool->reusePolicies[attribute - 1];
      return;
    case cudaMemPoolAttrReleaseThreshold: *bytes = pool->releaseThreshold; return;
    case cudaMemPoolAttrReservedMemCurrent:
    case cudaMemPoolAttrUsedMemCurrent: *bytes = pool->usedBytes; return;
    case cudaMemPoolAttrReservedMemHigh:
    case cudaMemPoolAttrUsedMemHigh: *bytes = pool->mostUsedBytes; return;
    }
    fail(cudaErrorInvalidValue, "no such attribute");
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *accesses,
                                 size_t count) {
  return apiCall(__func__, [&] {
    const int owner = pools().table.at(pool)->ordinal;
    for (size_t index = 0; index < count; ++index) {
      const cudaMemAccessDesc &access = (&deref(accesses))[index];
      require(access.flags == cudaMemAccessFlagsProtNone || access.location.id == owner ||
                  canReach(access.location.id, owner),
              "the devices share no memory", cudaErrorInvalidDevice);
    }
  });
}
