// Virtual memory. OpenCL maps nothing, so a reserved range has memory from the start, and what a
// handle stands for is copied into a range when it is mapped there, and back when it is unmapped.
#include "runtime/driver/DriverCall.h"
#include "runtime/queue/Transfer.h"
#include "runtime/support/Arithmetic.h"
#include "runtime/support/HandleTable.h"
#include "runtime/support/Immortal.h"

#include <bit>

using namespace cuport::runtime;

namespace {

constexpr size_t kGranularity = 2 * kMebibyte;

struct Pages {
  CUmemAllocationProp properties;
  size_t bytes;
  bool isMapped = false;
  OwnedAllocation saved; ///< The contents, once they have been unmapped.
};

struct Range {
  size_t bytes;
  OwnedAllocation storage;
};

struct AddressSpace {
  std::mutex mutex;
  HandleTable<uintptr_t, Pages, cudaErrorInvalidValue> handles;
  std::map<CUdeviceptr, Range> ranges;
  std::map<CUdeviceptr, std::shared_ptr<Pages>> mappings;

  /// The ordinal of the device whose range holds these addresses.
  int ownerOf(CUdeviceptr start, size_t bytes) {
    auto range = ranges.upper_bound(start);
    require(range != ranges.begin() &&
                (--range, saturatingAdd(start - range->first, bytes) <= range->second.bytes),
            "the addresses are not in one reserved range");
    return range->second.storage->owner->context.ordinal;
  }

  bool isAnyMapped(CUdeviceptr start, size_t bytes) const {
    auto last = mappings.lower_bound(start + bytes);
    return last != mappings.begin() && (--last, last->first + last->second->bytes > start);
  }

  void requireWholeMappings(CUdeviceptr start, size_t bytes) const {
    CUdeviceptr next = start;
    while (next - start < bytes && mappings.contains(next)) next += mappings.at(next)->bytes;
    require(bytes && next - start == bytes, "the addresses are not those of whole mappings");
  }
};

template <class Body> CUresult spaceCall(const char *name, Body body) {
  return driverCall(name, [&] {
    AddressSpace &space = immortal<AddressSpace>();
    const std::lock_guard lock(space.mutex);
    body(space);
  });
}

void requireGranular(size_t bytes, size_t other = 0) {
  require(bytes && (bytes | other) % kGranularity == 0,
          "a size or address is no multiple of the granularity");
}

void requireSupported(const CUmemAllocationProp &properties) {
  require(properties.type == CU_MEM_ALLOCATION_TYPE_PINNED, "no such type of allocation");
  if (properties.location.type != CU_MEM_LOCATION_TYPE_DEVICE)
    failAndExplain(cudaErrorNotSupported, "virtual memory must be a device's");
  deviceInfoAt(properties.location.id);
}

void requireAccess(int user, int owner) {
  if (user != owner && !canReach(user, owner))
    failAndExplain(cudaErrorNotSupported,
                   "only the device that was current when a range was reserved can use it");
}

void quiesceAll() {
  for (Device *device : startedDevices()) device->quiesce();
}

CUresult refuseSharing(const char *name) {
  return viaRuntime([&] { return refuseCall(name, "OpenCL shares nothing between processes"); });
}

} // namespace

CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags /*option*/) {
  return driverCall(__func__, [&] {
    requireSupported(deref(properties));
    deref(bytes) = kGranularity;
  });
}

CUresult cuMemAddressReserve(CUdeviceptr *start, size_t bytes, size_t alignment,
                             CUdeviceptr /*wish*/, unsigned long long flags) {
  return spaceCall(__func__, [&](AddressSpace &space) {
    requireGranular(bytes);
    require(start && flags == 0 && std::popcount(alignment) <= 1,
            "a null pointer, unknown flags, or an alignment that is no power of two");
    alignment = std::max(alignment, kGranularity);
    Memory &memory = currentDevice().memory;
    const size_t needed = saturatingAdd(bytes, alignment);
    if (needed > std::min<size_t>(memory.availableBytes(), memory.context.info.largestBufferBytes))
      failAndExplain(
          cudaErrorMemoryAllocation,
          join("a reserved range takes real memory, and one of ", bytes, " bytes does not fit"));
    // Like a graph's memory, it is the program's to use and not to free.
    OwnedAllocation storage(memory.allocate(needed, AllocationKind::Graph));
    *start = roundUp(storage->address + 1, alignment);
    space.ranges.emplace(*start, Range{bytes, std::move(storage)});
  });
}

CUresult cuMemAddressFree(CUdeviceptr start, size_t bytes) {
  return spaceCall(__func__, [&](AddressSpace &space) {
    const auto range = space.ranges.find(start);
    require(range != space.ranges.end() && range->second.bytes == bytes &&
                !space.isAnyMapped(start, bytes),
            "no such range, or part of it is still mapped");
    space.ranges.erase(range);
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
  return spaceCall(__func__, [&](AddressSpace &space) {
    requireSupported(deref(properties));
    requireGranular(bytes);
    require(handle && flags == 0, "a null pointer, or unknown flags");
    require(bytes <= deviceInfoAt(properties->location.id).memoryBytes,
            "the device has less memory", cudaErrorMemoryAllocation);
    auto pages = std::make_shared<Pages>(Pages{*properties, bytes});
    // Compression is a wish, and the properties tell whether it was granted.
    pages->properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
    *handle = space.handles.add(std::move(pages));
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return spaceCall(__func__, [&](AddressSpace &space) { space.handles.remove(handle); });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle) {
  return spaceCall(__func__, [&](AddressSpace &space) {
    deref(properties) = space.handles.at(handle)->properties;
  });
}

CUresult cuMemMap(CUdeviceptr start, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  return spaceCall(__func__, [&](AddressSpace &space) {
    const std::shared_ptr<Pages> pages = space.handles.at(handle);
    requireGranular(bytes, start);
    requireAccess(pages->properties.location.id, space.ownerOf(start, bytes));
    require(flags == 0 && !space.isAnyMapped(start, bytes), "unknown flags, or mapped addresses");
    if (offset != 0 || bytes != pages->bytes || pages->isMapped)
      failAndExplain(cudaErrorNotSupported,
                     "memory can be mapped only as a whole, and at one address at a time");
    if (pages->saved) copyNow(reinterpret_cast<void *>(start), pages->saved->start(), bytes);
    pages->saved = {};
    pages->isMapped = true;
    space.mappings.emplace(start, pages);
  });
}

CUresult cuMemUnmap(CUdeviceptr start, size_t bytes) {
  return spaceCall(__func__, [&](AddressSpace &space) {
    space.requireWholeMappings(start, bytes);
    quiesceAll();
    for (CUdeviceptr next = start; next < start + bytes;) {
      const std::shared_ptr<Pages> pages = space.mappings.at(next);
      // Beside this and the mapping, only the program's handle can hold them.
      if (pages.use_count() > 2) {
        pages->saved =
            OwnedAllocation(deviceAt(space.ownerOf(next, pages->bytes))
                                .memory.allocate(pages->bytes, AllocationKind::Internal));
        copyNow(pages->saved->start(), reinterpret_cast<void *>(next), pages->bytes);
      }
      pages->isMapped = false;
      space.mappings.erase(next);
      next += pages->bytes;
    }
  });
}

/// Memory cannot be protected, so a kernel that oversteps its rights is not stopped.
CUresult cuMemSetAccess(CUdeviceptr start, size_t bytes, const CUmemAccessDesc *accesses,
                        size_t count) {
  return spaceCall(__func__, [&](AddressSpace &space) {
    space.requireWholeMappings(start, bytes);
    for (const CUmemAccessDesc &access : std::span(&deref(accesses), count)) {
      require(access.location.type == CU_MEM_LOCATION_TYPE_DEVICE, "only devices can have access");
      if (access.flags != CU_MEM_ACCESS_FLAGS_PROT_NONE)
        requireAccess(access.location.id, space.ownerOf(start, bytes));
    }
  });
}

CUresult cuMemExportToShareableHandle(void * /*shareable*/, CUmemGenericAllocationHandle /*handle*/,
                                      CUmemAllocationHandleType /*type*/,
                                      unsigned long long /*flags*/) {
  return refuseSharing(__func__);
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle * /*handle*/,
                                        void * /*shareable*/, CUmemAllocationHandleType /*type*/) {
  return refuseSharing(__func__);
}
