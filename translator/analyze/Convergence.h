// Whether the threads that must take part in an operation are sure to.
#pragma once

#include "translator/analyze/Shape.h"

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {

enum class Races : uint8_t {
  /// Threads that load from one address between two barriers see one value.
  AreAbsent,
  MayHappen,
};

/// ShapeSeeds under which a uniform value is the same in a whole block.
std::optional<Shape> seedAcrossBlock(const llvm::Instruction &value, Races races);

/// The same for a warp, in a block whose rows are whole warps.
std::optional<Shape> seedAcrossWarp(const llvm::Instruction &value, ShapeLookup shapeOf);

/// Whether all threads of a block pass the same barriers.
bool reachesBarriersTogether(llvm::Function &kernel, Races races);

/// Whether all lanes of a warp pass the same warp operations, in a block whose rows are whole
/// warps.
bool reachesWarpOperationsTogether(llvm::Function &kernel);

} // namespace cuport
