#pragma once

#include "runtime/memory/Allocations.h"
#include "runtime/memory/PageFaults.h"
#include "runtime/opencl/Ticket.h"

#include <map>
#include <span>

namespace cuport::runtime {

class Staging;

/// Moves managed memory between a device and the host. Its slabs are buffers, with host pages at
/// the same addresses, and each page is current on one side only. Pages go to the device before a
/// command that may use them, and come back when the host touches them.
class Migration {
public:
  struct Range {
    Range(uintptr_t begin, uintptr_t end) : begin(begin), end(end) {}
    Range(const void *start, size_t bytes)
        : begin(reinterpret_cast<uintptr_t>(start)), end(begin + bytes) {}
    static Range everything() { return {uintptr_t{0}, UINTPTR_MAX - PageFaults::kPageBytes}; }

    uintptr_t begin, end;
  };

  Migration(const Context &context, SlabSource &source, Staging &staging)
      : context(context), source(source), staging(staging) {}

  /// Whether the driver, Linux and the settings allow it.
  bool isPossible();
  /// Null if the memory has run out.
  std::shared_ptr<Slab> makeSlab(size_t bytes);
  bool hasSlabs() const { return slabCount != 0; }

  /// Calls `work` while the ranges are on the device. It must not touch managed memory itself, and
  /// must either wait for its commands or call noteUse.
  template <class Work> void lend(std::span<const Range> ranges, Work work) {
    if (ranges.empty()) return work();
    const std::lock_guard lock(mutex);
    for (const Range &range : ranges) moveToDevice(range);
    work();
  }
  /// Keeps the ranges on the device until the ticket's commands have ended.
  void noteUse(std::span<const Range> ranges, cl_command_queue queue, const Ticket &ticket);
  /// Waits for the commands that use the range.
  void moveToHost(Range range);

private:
  struct Home {
    cl_mem buffer;
    std::unique_ptr<PageFaults::Pages> pages;
    std::map<uintptr_t, uintptr_t> runs; ///< The pages on the host: begin and end, by begin.
  };
  /// The commands of one queue that may still be using addresses in a range.
  struct Use {
    ClQueue queue;
    Ticket ticket;
    Range range;
  };

  Home *homeOf(uintptr_t address);
  void moveToDevice(Range range);
  void waitForUses(Range range);
  void fetch(Home &home, Range range);
  void serve(uintptr_t page);

  const Context &context;
  SlabSource &source;
  Staging &staging;
  std::once_flag hasStarted;
  PageFaults *faults = nullptr;
  std::atomic<size_t> slabCount = 0;
  std::recursive_mutex mutex;
  std::map<uintptr_t, Home> homes;
  std::vector<Use> uses;
};

} // namespace cuport::runtime
