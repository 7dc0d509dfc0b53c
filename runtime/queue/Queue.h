#pragma once

#include "runtime/queue/ShortCopies.h"

namespace cuport::runtime {

/// The in-order OpenCL queue of a stream. It counts its commands, so waiting when idle is free.
class Queue {
public:
  explicit Queue(Memory &memory)
      : context(memory.context), shortCopies(memory, *this), memory(memory),
        queue(context.createQueue(/*isTimed=*/true)) {}

  /// `enqueue` gets the OpenCL queue, and adds commands to it.
  template <class Enqueue> void issue(Enqueue enqueue) {
    enqueue(queue.get());
    ++issued;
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

  uint64_t position() const { return issued; }
  Ticket ticket() const { return {finished, issued}; }
  bool isKnownIdle() const { return *finished >= issued; }
  void finish();

  /// Memory for one kernel after another, which starts with an image::ScratchHeader.
  const Allocation &scratch(size_t bytes);

  const Context &context;
  ShortCopies shortCopies;

private:
  Memory &memory;
  ClQueue queue;
  std::atomic<uint64_t> issued = 0;
  const std::shared_ptr<std::atomic<uint64_t>> finished = std::make_shared<std::atomic<uint64_t>>();
  /// The last is current; kernels may still be using the others.
  std::vector<OwnedAllocation> scratches;
};

/// Reports that waiting for the device failed, which is how drivers tell of a kernel's fault.
[[noreturn]] void failAfterFault(cl_int status);

} // namespace cuport::runtime
