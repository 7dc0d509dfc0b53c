// Emits one region for one gang, and gives the markers and index registers their values.
#pragma once

#include "translator/block/LaneLoop.h"
#include "translator/block/Plan.h"

namespace cuport::block {

/// A slot with one value for all gangs, which stays in variables. A driver can then take what
/// depends on it out of the loop over gangs.
struct CommonSlot {
  llvm::Value *before = nullptr; ///< The value with which all gangs start the region.
  llvm::Value *variable = nullptr;
};

/// What the worker knows while it runs a block.
struct Worker {
  llvm::SmallVector<llvm::Value *> parameters; ///< For each of the kernel's; null if unused.
  llvm::Value *memory = nullptr;
  llvm::Value *state = nullptr; ///< The gangs' saved values.
  llvm::Value *dynamicShared = nullptr;
  std::array<llvm::Value *, 3> blockIndex{};
  std::array<llvm::Value *, 3> blockSize{};
  std::array<llvm::Value *, 3> gridSize{};
  std::array<llvm::Value *, 3> extent{}; ///< Of a regrouped grid, in threads.
  /// `blockSize`, less the threads that would only repeat what others do.
  std::array<llvm::Value *, 3> distinctThreads{};
  llvm::SmallDenseMap<uint64_t, CommonSlot> commonSlots;
  llvm::Value *hasAborted = nullptr; ///< A variable, if the scheduler needs to know.
  bool isCompact = false;            ///< Small code matters more than fast code.
  LaneArrays arrays;
  uint64_t allocationLimit = 0;
};

struct PauseHandlers {
  llvm::function_ref<void(unsigned region, llvm::Value *mask)> pause;
  llvm::function_ref<llvm::Value *()> board;
  /// For a region with a LoopInTurns.
  llvm::Value *resumesTurn = nullptr;
  llvm::function_ref<void()> askForTurn = nullptr;
};

/// The memory in which a gang keeps its values.
Term stateOf(Emitter &emit, const Worker &worker, const Plan &plan, const Gang &gang);

void runRegion(Emitter &emit, Worker &worker, const Regions &regions, const Plan &plan,
               unsigned region, const Gang &gang, PauseHandlers handlers);
/// Runs the region's JointPath for gangs with full masks. False, with nothing done, if they leave
/// it.
Term runRegionJointly(Emitter &emit, Worker &worker, const Regions &regions, const Plan &plan,
                      unsigned region, llvm::ArrayRef<Gang> gangs, PauseHandlers handlers);

} // namespace cuport::block
