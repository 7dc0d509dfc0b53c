// Decides which gang runs which region next, until a block has ended.
#pragma once

#include "translator/block/RegionRunner.h"

namespace cuport::block {

/// For a kernel all of whose threads pass the same barriers: each region runs for every gang.
void runInStep(Emitter &emit, Worker &worker, const Regions &regions, const Plan &plan);

/// For any kernel: records in memory which lanes of each gang wait to run each region.
class LaneQueues {
public:
  LaneQueues(Emitter &emit, const Regions &regions, llvm::Value *memory)
      : emit(emit), regions(regions), memory(memory) {}

  static uint64_t bytesFor(const Regions &regions);
  /// Needed once: a block that ends leaves the queues empty.
  void clear();
  /// Runs a block from its start, or if `resumes` from where it stopped. Returns whether it has
  /// stopped early: at a grid-wide barrier, or with `mayStall` because it keeps spinning.
  llvm::Value *run(Worker &worker, const Plan &plan, llvm::Value *resumes, bool mayStall);

private:
  /// The lanes that spin and those that wait to meet come before the queues of each region.
  static constexpr uint64_t kFirstOfRegions = 2;

  static uint64_t queueBytesFor(const Regions &regions);
  Term entry(uint64_t queue, llvm::Value *gang);
  Term spinning(llvm::Value *gang) { return entry(0, gang); }
  Term meeting(llvm::Value *gang) { return entry(1, gang); }
  Term ready(uint64_t region, llvm::Value *gang) {
    return entry(kFirstOfRegions + 2 * region, gang);
  }
  Term waiting(uint64_t region, llvm::Value *gang) {
    return entry(kFirstOfRegions + 2 * region + 1, gang);
  }
  Term board(llvm::Value *gang);
  void settle(Worker &worker, const Plan &plan);
  void runQueue(Worker &worker, const Plan &plan, unsigned region);
  void release(Worker &worker, const Plan &plan, unsigned region);
  Term anyOf(llvm::ArrayRef<llvm::Value *> flags, llvm::function_ref<bool(const Region &)> counts);

  Emitter &emit;
  const Regions &regions;
  llvm::Value *memory;
  llvm::SmallVector<llvm::Value *> hasReady;
  llvm::SmallVector<llvm::Value *> hasWaiting;
};

} // namespace cuport::block
