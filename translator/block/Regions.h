// Cuts a kernel at its barriers and yields into pieces that a gang can run without stopping.
#pragma once

#include "translator/support/Draft.h"

#include <memory>
#include <vector>

namespace llvm {
class Type;
} // namespace llvm

namespace cuport::block {

/// The code that a thread can reach from one pause before the next.
struct Region {
  enum class After : uint8_t { Start, BlockBarrier, GridBarrier, Spinning, Meeting };

  After after = After::Start;
  /// Has the kernel's parameters. It begins with Saved markers, and ends with Save and Pause
  /// markers, or with none where the thread ends.
  std::unique_ptr<Draft> code;

  bool isYield() const { return after >= After::Spinning; }
};

struct Slot {
  llvm::Type *type = nullptr;
  bool isSameInBlock = false; ///< Known only of a kernel whose threads run in step.
};

struct Regions {
  std::vector<Region> all; ///< The first is where the kernel starts.
  /// The values that outlive a pause and cost too much to compute again.
  std::vector<Slot> slots;
};

/// Consumes the body of `kernel`.
Regions splitIntoRegions(llvm::Function &kernel, bool runsInStep);

} // namespace cuport::block
