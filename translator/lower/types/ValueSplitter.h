// The frame of the passes that replace each value of some types with values of other types.
#pragma once

#include "translator/lower/builder/Emitter.h"

namespace cuport {

using Parts = llvm::SmallVector<Term, 4>;

/// Visits every instruction that has such an operand or result, definitions first. Phis and selects
/// need no help from the derived class.
class ValueSplitter {
public:
  explicit ValueSplitter(llvm::Function &function)
      : emit(function.front().back()), function(function) {}
  virtual ~ValueSplitter() = default;
  void run();

protected:
  /// Empty for a type that stays.
  virtual llvm::SmallVector<llvm::Type *> partTypesOf(llvm::Type *type) = 0;
  virtual Parts splitConstant(llvm::Constant &constant) = 0;
  /// The parts of the result; one if its type stays, and none if there is no result.
  virtual Parts split(llvm::Instruction &instruction) = 0;

  /// For a value whose type stays, that value.
  Parts partsOf(llvm::Value *value);
  [[noreturn]] static void unexpected(const llvm::Instruction &instruction);

  Emitter emit;

private:
  bool isSplit(const llvm::Value *value) { return !partTypesOf(value->getType()).empty(); }
  Parts splitAny(llvm::Instruction &instruction);

  llvm::Function &function;
  llvm::DenseMap<llvm::Value *, llvm::SmallVector<llvm::WeakTrackingVH, 2>> known;
};

// In the order in which they must run.

/// Vectors become their elements.
void splitVectors(llvm::Function &function);
/// `half` and `bfloat` become their bits, and are computed with as `float`.
void lowerSmallFloats(llvm::Function &function);
/// Integers whose width OpenCL lacks become 32-bit or 64-bit words.
void splitIntegers(llvm::Function &function);

bool isOddInteger(const llvm::Type *type);

} // namespace cuport
