// An atomic whose result nobody reads may happen at any time before the kernel ends. A worker
// collects those on one address in a table of its own, and so seldom has to take a cache line from
// another core. Integers are combined; reals are queued, and still added one by one.
#pragma once

#include "translator/block/PlaceMemory.h"
#include "translator/lower/builder/Emitter.h"

namespace cuport::block {

struct AtomicTable {
  llvm::AtomicRMWInst::BinOp operation = llvm::AtomicRMWInst::Add;
  llvm::Type *type = nullptr;
  uint64_t offset = 0; ///< In the worker's memory.

  void clear(Emitter &emit, Term memory) const;
  void add(Emitter &emit, Term memory, Term address, Term operand) const;
  void flush(Emitter &emit, Term memory) const;
};

/// The atomics, already relaxed, that may be deferred if the kernel's pointer arguments lie in
/// separate allocations.
std::vector<llvm::AtomicRMWInst *> deferrableAtomicsOf(llvm::Function &kernel,
                                                       const KernelFacts &facts);

/// Gives each kind of them a table, from `bytes` on, which moves past the tables.
std::vector<AtomicTable> deferAtomics(llvm::ArrayRef<llvm::AtomicRMWInst *> atomics,
                                      uint64_t &bytes);

std::optional<AtomicTable> tableOf(const llvm::Instruction &access);

/// Replaces the word at `address` with what `update` leaves in the variable that it is given.
void updateAtomically(Emitter &emit, Term address, llvm::Type *type,
                      llvm::function_ref<void(Term current)> update);

} // namespace cuport::block
