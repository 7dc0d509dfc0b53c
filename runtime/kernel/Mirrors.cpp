#include "runtime/kernel/Mirrors.h"

#include "runtime/kernel/Selection.h"
#include "runtime/queue/Transfer.h"
#include "runtime/support/Immortal.h"

#include <cstring>

namespace cuport::runtime {
namespace {

struct MirrorTurn : std::mutex {};

/// Linux gives a process no addresses outside these, so most words need no look-up.
constexpr uintptr_t kLowestHostAddress = uintptr_t{1} << 16;
constexpr uintptr_t kHighestHostAddress = uintptr_t{1} << 48;

} // namespace

Mirrors::Mirrors(Memory &memory) : memory(memory), turn(immortal<MirrorTurn>()) {}

PointerArgument Mirrors::redirect(uintptr_t address, const Allocation &original) {
  const size_t offset = address - original.address;
  for (const Mirror &mirror : mirrors)
    if (mirror.original == original.start())
      return {reinterpret_cast<uintptr_t>(mirror.copy) + offset, mirror.storage->slab};
  // The copy is aligned as the original is.
  const size_t lead = original.address % Pool::kAlignment;
  Mirror mirror{original.start(),
                {original.start(), original.start() + original.bytes},
                OwnedAllocation(memory.allocate(lead + original.bytes, AllocationKind::Internal))};
  mirror.copy = mirror.storage->start() + lead;
  copyNow(mirror.copy, mirror.snapshot.data(), original.bytes);
  mirrors.push_back(std::move(mirror));
  return redirect(address, original);
}

void Mirrors::refuseStoredPointers(const image::Kernel &signature) const {
  for (const Mirror &mirror : mirrors) refusePointersToMirrors(mirror.snapshot, memory, signature);
}

void Mirrors::writeBack() {
  for (const Mirror &mirror : mirrors) {
    std::vector<std::byte> result(mirror.snapshot.size());
    copyNow(result.data(), mirror.copy, result.size());
    if (std::memcmp(result.data(), mirror.snapshot.data(), result.size()) == 0) continue;
    for (size_t index = 0; index < result.size(); ++index)
      if (result[index] != mirror.snapshot[index]) mirror.original[index] = result[index];
  }
}

std::vector<Allocation> Mirrors::copies() const {
  std::vector<Allocation> all;
  for (const Mirror &mirror : mirrors) all.push_back(*mirror.storage);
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
