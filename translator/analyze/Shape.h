// How a value differs among the lanes of a gang: 32 threads, in two parts of 16.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <optional>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace cuport {

constexpr unsigned kParts = 2;
constexpr unsigned kPartLanes = 16;

/// In an affine shape, lane `l` of a part holds that part's base plus `l * stride`.
struct Shape {
  bool isAffine = false;
  int64_t stride = 0;
  /// The second part's base less the first's, if that is constant.
  std::optional<int64_t> partStride = std::nullopt;
  /// Low bits that are zero in the first part's base, or with no `partStride` in both.
  unsigned zeroBits = 0;
  /// False after a 32-bit index is widened that may wrap between lanes. The value is then affine
  /// only as an address, since no allocation reaches the lanes beyond the wrap.
  bool isExact = true;

  static Shape varying() { return {}; }
  static Shape uniform(unsigned zeroBits = 0) { return {true, 0, 0, zeroBits}; }

  bool isUniformInPart() const { return isAffine && stride == 0; }
  bool isUniform() const { return isUniformInPart() && partStride == 0; }
  /// Whether it takes a vector to hold the value.
  bool needsVector() const { return !isAffine || !isExact; }
  /// Low bits that are zero in every part's base.
  unsigned partZeroBits() const;

  bool operator==(const Shape &) const = default;
};

/// The shape of a value that has one shape or the other, in all lanes alike.
Shape either(const Shape &left, const Shape &right);

using ShapeLookup = llvm::function_ref<Shape(const llvm::Value &)>;

/// The shape of a quotient or remainder whose dividend is not negative.
Shape shapeOfDivision(const llvm::Instruction &division, const Shape &dividend);

/// The shape of an instruction that is no phi and has no effect.
Shape shapeOfOperation(const llvm::Instruction &instruction, ShapeLookup shapeOf);

} // namespace cuport
