#pragma once

#include "runtime/queue/ServiceKernels.h"
#include "runtime/queue/ShortCopies.h"
#include "runtime/queue/Stamp.h"

#include <deque>

namespace cuport::runtime {

/// The in-order OpenCL queue of a stream. It counts its commands, so waiting when idle is free.
class Queue {
public:
  /// Profiling makes copies slower, so it is off where stamps tell the time.
  Queue(Memory &memory, ServiceKernels &services)
      : context(memory.context), services(services), shortCopies(memory, *this), memory(memory),
        queue(context.createQueue(/*isTimed=*/!ServiceKernels::suit(context))) {}

  /// `enqueue` gets the OpenCL queue, and adds commands to it.
  template <class Enqueue> void issue(Enqueue enqueue) {
    enqueue(queue.get());
    ++*issued;
    if (!context.info.quirks.startsWithoutFlush) CL_CALL(clFlush, queue.get());
  }

  /// The same, for commands that use these ranges of managed memory.
  template <class Enqueue> void issue(std::span<const Migration::Range> ranges, Enqueue enqueue) {
    Migration &migration = memory.migration();
    migration.lend(ranges, [&] {
      issue(enqueue);
      if (!ranges.empty()) migration.noteUse(ranges, queue.get(), ticket());
    });
  }

  std::shared_ptr<Stamp> stamp();

  uint64_t position() const { return *issued; }
  /// The position, for those who may outlive the queue.
  std::shared_ptr<const std::atomic<uint64_t>> counter() const { return issued; }
  Ticket ticket() const { return {finished, *issued}; }
  bool isKnownIdle() const { return *finished >= *issued; }
  void finish();

  /// Memory for one kernel after another, which starts with an image::ScratchHeader.
  const Allocation &scratch(size_t bytes);

  const Context &context;
  ServiceKernels &services;
  ShortCopies shortCopies;

private:
  Memory &memory;
  ClQueue queue;
  const std::shared_ptr<std::atomic<uint64_t>> issued = std::make_shared<std::atomic<uint64_t>>();
  const std::shared_ptr<std::atomic<uint64_t>> finished = std::make_shared<std::atomic<uint64_t>>();
  /// The last is current; kernels may still be using the others.
  std::vector<OwnedAllocation> scratches;
  std::mutex stampMutex;
  std::deque<std::shared_ptr<Stamp>> unwrittenStamps;
};

/// Reports that waiting for the device failed, which is how drivers tell of a kernel's fault.
[[noreturn]] void failAfterFault(cl_int status);

} // namespace cuport::runtime
