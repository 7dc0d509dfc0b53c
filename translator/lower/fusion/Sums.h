// Floating-point additions and subtractions, seen as two terms with signs.
#pragma once

#include <array>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace cuport::fusion {

struct SignedValue {
  llvm::Value *value = nullptr;
  bool isNegated = false;
};

/// Looks through negations.
SignedValue withoutSign(llvm::Value *value);

/// Whether `value` is an addition or subtraction that may be fused.
bool isSum(const llvm::Value *value);
bool isProduct(const llvm::Value *value);
std::array<SignedValue, 2> termsOf(const llvm::Instruction &sum);

/// The assembler turns an exact division or root into code with a branch.
bool endsStretch(const llvm::Instruction &instruction);

} // namespace cuport::fusion
