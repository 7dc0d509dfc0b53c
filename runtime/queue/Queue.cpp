#include "runtime/queue/Queue.h"

#include "runtime/image/DeviceAbi.h"
#include "runtime/queue/Transfer.h"

namespace cuport::runtime {

void Queue::finish() {
  if (isKnownIdle()) return;
  const Ticket covered = ticket();
  if (const cl_int status = clFinish(queue.get())) failAfterFault(status);
  covered.noteDone();
}

std::shared_ptr<Stamp> Queue::stamp() {
  const std::lock_guard lock(stampMutex);
  auto made = std::make_shared<Stamp>(memory, *this);
  while (!unwrittenStamps.empty() && unwrittenStamps.front()->nanoseconds())
    unwrittenStamps.pop_front();
  return unwrittenStamps.emplace_back(std::move(made));
}

const Allocation &Queue::scratch(size_t bytes) {
  if (!scratches.empty() && scratches.back()->bytes >= bytes) return *scratches.back();
  // Doubling bounds what the older ones waste.
  if (!scratches.empty()) bytes = std::max(bytes, 2 * scratches.back()->bytes);
  if (isKnownIdle()) scratches.clear();
  OwnedAllocation fresh(memory.allocate(bytes, AllocationKind::Internal));
  zeroNow(fresh->start(), sizeof(image::ScratchHeader));
  return *scratches.emplace_back(std::move(fresh));
}

void failAfterFault(cl_int status) {
  failAndExplain(cudaErrorIllegalAddress,
                 join("the device stopped with ", openClErrorName(status),
                      ", most likely because a kernel used an address outside its allocations"));
}

} // namespace cuport::runtime
