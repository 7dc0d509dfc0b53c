#include "runtime/kernel/Mirrors.h"

#include "runtime/device/Devices.h"
#include "runtime/kernel/Selection.h"
#include "runtime/memory/UnreachableMemory.h"
#include "runtime/queue/Queue.h"
#include "runtime/queue/Transfer.h"
#include "runtime/support/Arithmetic.h"
#include "runtime/support/Immortal.h"

#include <algorithm>
#include <cstring>

namespace cuport::runtime {
namespace {

struct MirrorTurn : std::mutex {};

/// Linux gives a process no addresses outside these, so most words need no look-up.
constexpr uintptr_t kLowestHostAddress = uintptr_t{1} << 16;
constexpr uintptr_t kHighestHostAddress = uintptr_t{1} << 48;

} // namespace

Mirrors::Mirrors(Memory &memory, Queue &queue)
    : memory(memory), queue(queue), turn(immortal<MirrorTurn>()) {}

/// If the launch has failed, the copy into a mirror may still be under way.
Mirrors::~Mirrors() {
  if (!std::uncaught_exceptions()) return;
  try {
    queue.finish();
  } catch (const Error &) {
    reportCurrentException("a launch");
  }
}

const Mirrors::Mirror *Mirrors::find(const Allocation &original) const {
  const auto found = std::ranges::find_if(
      mirrors, [&](const Mirror &mirror) { return mirror.original.address == original.address; });
  return found == mirrors.end() ? nullptr : &*found;
}

std::span<const std::byte> Mirrors::snapshotOf(const Mirror &mirror) const {
  return std::span(batches[mirror.batch].snapshot).subspan(mirror.offset, mirror.original.bytes);
}

void Mirrors::add(std::span<const Allocation> originals) {
  std::vector<std::byte> snapshot;
  for (const Allocation &original : originals) {
    if (find(original)) continue;
    // The copy is aligned as the original is.
    snapshot.resize(roundUp(snapshot.size(), Pool::kAlignment) +
                    original.address % Pool::kAlignment);
    mirrors.push_back({original, batches.size(), snapshot.size()});
    snapshot.insert(snapshot.end(), original.start(), original.start() + original.bytes);
  }
  if (snapshot.empty()) return;
  OwnedAllocation storage(memory.allocate(snapshot.size(), AllocationKind::Internal));
  if (ShortCopies::suits(memory.context, snapshot.size()))
    queue.shortCopies.enqueueWrite(storage->start(), snapshot);
  else
    copyNow(storage->start(), snapshot.data(), snapshot.size());
  batches.push_back({std::move(snapshot), std::move(storage)});
}

PointerArgument Mirrors::redirect(uintptr_t address, const Allocation &original) const {
  const Mirror &mirror = *find(original);
  const Allocation &storage = *batches[mirror.batch].storage;
  return {storage.address + mirror.offset + (address - original.address), storage.slab};
}

void Mirrors::refuseStoredPointers(const image::Kernel &signature) const {
  for (const Mirror &mirror : mirrors)
    refusePointersToMirrors(snapshotOf(mirror), memory, signature);
}

void Mirrors::writeBack() {
  std::vector<std::byte> results;
  for (const Mirror &mirror : mirrors) {
    // A batch's mirrors follow each other, and only the first starts so low.
    if (const Allocation &storage = *batches[mirror.batch].storage;
        mirror.offset < Pool::kAlignment) {
      results.resize(storage.bytes);
      CheckedCopy({results.data(), storage.start(), {storage.bytes}}).run(queue);
    }
    const std::span<const std::byte> before = snapshotOf(mirror);
    const std::byte *after = &results[mirror.offset];
    if (std::memcmp(after, before.data(), before.size()) == 0) continue;
    for (size_t index = 0; index < before.size(); ++index)
      if (after[index] != before[index]) mirror.original.start()[index] = after[index];
  }
}

std::vector<Allocation> Mirrors::copies() const {
  std::vector<Allocation> all;
  for (const Batch &batch : batches) all.push_back(*batch.storage);
  return all;
}

bool needsMirror(const Allocation &allocation, const Memory &memory) {
  if (!allocation) return false;
  if (allocation.slab->buffer) return allocation.slab->migrates() && allocation.owner != &memory;
  if (memory.context.info.memoryModel == MemoryModel::Host) return false;
  return allocation.slab->reach == Reach::Mirror || allocation.owner != &memory;
}

void refusePointersToMirrors(std::span<const std::byte> bytes, const Memory &memory,
                             const image::Kernel &signature) {
  if (!hasMadeUnreachableMemory && startedDevices().size() == 1) return;
  for (uintptr_t word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    if (word >= kLowestHostAddress && word < kHighestHostAddress &&
        needsMirror(findAllocation(reinterpret_cast<void *>(word)), memory))
      failAndExplain(cudaErrorNotSupported,
                     join(describe(signature),
                          " gets a stored pointer to host or managed memory, "
                          "which ",
                          memory.context.info.name,
                          " cannot follow; pass the pointer as "
                          "an argument of its own, or use cudaMalloc"));
  }
}

} // namespace cuport::runtime
