// How workers share out a grid's blocks.
#pragma once

#include "translator/block/RegionRunner.h"

namespace cuport::block {

/// Emits the loops that set `worker.blockIndex` for each block that the worker gets.
class BlockDrawer {
public:
  /// `ticket` is the address of the counter that all `workers` draw from.
  BlockDrawer(Emitter &emit, Worker &worker, Term ticket, Term workers);

  void runOne(Term block, llvm::function_ref<void()> body);
  /// With `oneByOne`, blocks start in order, so that one may wait for those before it.
  void runAll(bool oneByOne, llvm::function_ref<void()> body);

  /// A worker's places for blocks that have started, each with memory of its own.
  struct Places {
    Term count;
    /// Makes a place the current one, and returns 8 bytes of its memory for the drawer's use.
    llvm::function_ref<Term(Term number)> select;
    llvm::function_ref<void()> initialize;
    /// Starts or resumes the block in the current place; returns whether it has stalled.
    llvm::function_ref<llvm::Value *(Term resumes)> run;
  };

  /// Sets aside blocks that stall and starts others, since blocks that a GPU would hold at the same
  /// time may wait for each other in any order.
  void runInPlaces(const Places &places);

private:
  void runRange(Term first, Term end, llvm::function_ref<void()> body);
  std::array<llvm::Value *, 3> indicesOf(Term block);
  Term draw();
  void resetTicket(Term lastDrawn, Term tickets);

  Emitter &emit;
  Worker &worker;
  Term ticket;
  Term workers;
  Term blocks;
};

} // namespace cuport::block
