// The ways to deal a block's threads to gangs. Each suits some block shapes, and fixes how the
// thread indices vary in a gang.
#pragma once

#include "runtime/image/KernelImage.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/analyze/Shape.h"

namespace cuport {
class Emitter;
} // namespace cuport

namespace cuport::block {

constexpr int64_t kCacheLine = 64;

enum class Layout : uint8_t {
  WholeRows, ///< A gang is 32 threads of a row, and rows are multiples of that.
  Rows,      ///< The same for any width: a row's last gang is partial.
  Tiles,     ///< Each part of a gang is one row, of at most 16 threads.
  Single,    ///< A gang is one thread, so nothing is a vector.
  Flat,      ///< A gang is a warp, wherever rows end. Right for every block.
};

const char *nameOf(Layout layout);
/// The blocks for which `layout` is right and has at most kMaxGangs gangs. Where threads can tell
/// which warp they are in, gangs must be warps.
std::vector<image::BlockShapes> blockShapesOf(Layout layout, bool seesWarps);
Shape shapeOfThreadIndex(Layout layout, unsigned axis);

/// One gang of the block that is running.
struct Gang {
  llvm::Value *number = nullptr;
  llvm::Value *mask = nullptr; ///< The lanes that hold a thread.
  /// The indices of its first thread; in the flat layout, that thread's rank, and two zeros.
  std::array<llvm::Value *, 3> first{};
};

/// Emits loops that run `body` for each gang of a block of this size.
void forEachGang(Emitter &emit, Layout layout, const std::array<llvm::Value *, 3> &size,
                 llvm::function_ref<void(const Gang &)> body);

} // namespace cuport::block
