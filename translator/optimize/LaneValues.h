// Integer arithmetic on the 32 lanes of a warp, some of which may be unknown.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <array>

namespace llvm {
class Instruction;
} // namespace llvm

namespace cuport {

using LaneMask = uint32_t;

struct Lanes {
  std::array<uint64_t, 32> bits{};
  LaneMask known = 0;
  bool isUniform = false; ///< The same in all lanes, be it known or not.
  bool isAssumed = false; ///< Rests on a size that nobody gave.

  static Lanes all(uint64_t number, bool isAssumed = false);
};

/// An instruction that is no phi, reads no memory and no index register.
Lanes evaluate(const llvm::Instruction &instruction, llvm::ArrayRef<const Lanes *> operands);

} // namespace cuport
