// The scalars and vectors that hold a thread's values for a whole gang.
#pragma once

#include "translator/analyze/Divergence.h"
#include "translator/lower/builder/Emitter.h"

namespace cuport::block {

/// An affine value has a base for each part, and any other a vector; an inexact one has both.
/// Vectors hold pointers as integers.
struct Lanes {
  Shape shape;
  std::array<llvm::Value *, kParts> bases{};
  std::array<llvm::Value *, kParts> vectors{};
};

class GangValues {
public:
  GangValues(Emitter &emit, const Divergence &divergence) : emit(emit), divergence(divergence) {}

  Shape shapeOf(const llvm::Value &value) const { return divergence.shapeOf(value); }
  /// Fills in the second base where the shape tells it.
  void set(const llvm::Value &value, Lanes lanes);
  void setUniform(const llvm::Value &value, llvm::Value *scalar) {
    set(value, {shapeOf(value), {scalar}});
  }
  void setVectors(const llvm::Value &value, llvm::function_ref<llvm::Value *(unsigned part)> make);
  Term base(llvm::Value &value, unsigned part = 0);
  Term vector(llvm::Value &value, unsigned part);
  /// A bit for each lane where a condition holds; those of idle lanes are arbitrary.
  Term bitsOf(llvm::Value &condition, unsigned depth = 8);

  /// The values that hold `value` when it has the more general `shape`: vectors, then bases.
  llvm::SmallVector<llvm::Value *, 4> componentsOf(llvm::Value &value, const Shape &shape);
  llvm::SmallVector<llvm::Type *, 4> componentTypesOf(llvm::Type *type, const Shape &shape);
  void setComponents(const llvm::Value &value, llvm::ArrayRef<llvm::Value *> components);

  llvm::Type *scalarTypeOf(llvm::Type *type);
  llvm::Type *vectorTypeOf(llvm::Type *type);
  Term splat(llvm::Value *scalar);
  /// 0, `stride`, 2 * `stride`, ...
  llvm::Constant *steps(llvm::Type *element, int64_t stride);

  /// The 16 bits of a mask that belong to `part`.
  Term partOf(llvm::Value *mask, unsigned part);
  Term maskVector(llvm::Value *mask, unsigned part);
  /// `choose(part)` if that part has an active lane, and otherwise the other's.
  Term fromActivePart(llvm::Value *mask, unsigned part,
                      llvm::function_ref<llvm::Value *(unsigned)> choose);
  static bool isFull(const llvm::Value *mask);

  Emitter &emit;
  const Divergence &divergence;
  llvm::Value *workerMemory = nullptr;
  bool hasLanesElsewhere = false; ///< Some may be paused, to run another region.

private:
  bool isRamp(const llvm::Value &value) const;
  bool comparesRamp(const llvm::Value &condition) const;
  bool hasScalarPart(const llvm::Value &condition, unsigned depth) const;
  Term bitsOfRamp(llvm::ICmpInst &compare);

  llvm::DenseMap<const llvm::Value *, Lanes> known;
};

} // namespace cuport::block
