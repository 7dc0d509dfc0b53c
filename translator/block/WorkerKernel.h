// The OpenCL kernel of the block form: a worker that draws blocks until none is left.
#pragma once

#include "translator/block/DeferAtomics.h"
#include "translator/block/PlaceMemory.h"
#include "translator/block/Plan.h"
#include "translator/block/Regroup.h"

namespace cuport::block {

/// A kernel that is ready to be dealt to gangs in any layout.
struct PreparedKernel {
  llvm::Function *signature = nullptr;
  KernelFacts facts;
  WorkerMemory memory;
  Regions regions;
  std::vector<AtomicTable> atomicTables;
  std::optional<Regrouping> regrouping;
  std::vector<image::Bound> bounds; ///< Of the launches that it suits.
  bool needsSeparateAllocations = false;
  bool needsWholeRows = false; ///< In other blocks its warps could part, and would not meet again.
  bool splitsByQuotients = false;
  bool setsBlocksAside = false; ///< A worker starts more blocks while those it has are stalled.
  bool isCompact = false;       ///< Too large for a driver to build with copies for full masks.
  bool runsInStep = false;      ///< All threads of a block pass the same barriers, and none yields.
};

/// Hands `sink` one kernel. Given two layouts, it takes the first for blocks of whole rows, and
/// otherwise the second.
void emitWorkerKernel(const PreparedKernel &kernel, llvm::ArrayRef<Layout> layouts,
                      image::Variant variant, VariantSink sink);

} // namespace cuport::block
