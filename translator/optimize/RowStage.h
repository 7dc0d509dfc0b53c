#pragma once

#include "translator/lower/builder/Emitter.h"

namespace cuport {

/// A shared tile through which a warp whose lanes each walk along a row loads those rows together,
/// eight lanes to a cache line. It needs NVIDIA's warps, and blocks of at most kMaxThreads.
class RowStage {
public:
  static constexpr unsigned kRowWords = 32, kMaxThreads = 256;

  /// Whether all 32 lanes are here, and `condition` holds for each.
  static Term holdsForWarp(Emitter &emit, Term condition);
  /// The kRowWords values of `type` at `row`, which is aligned to 16 bytes and in the same
  /// allocation for all lanes. All must take part.
  llvm::SmallVector<llvm::Value *> load(Emitter &emit, Term row, llvm::Type *type);

private:
  llvm::GlobalVariable *tile = nullptr;
};

} // namespace cuport
