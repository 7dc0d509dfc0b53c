// Which memory each value of an inlined kernel may point into.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallBitVector.h>

#include <vector>

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace cuport {

/// A set of objects, by number. All of global memory is one object.
using ObjectSet = llvm::SmallBitVector;

/// Follows addresses through integers and memory as well as through pointers, because structs are
/// copied as integers. It ignores order and offsets. The kernel must hold no constant expression.
class PointsTo {
public:
  enum class Region : uint8_t { Global, Private, StaticShared, DynamicShared };
  struct Object {
    llvm::Value *value = nullptr;
    Region region = Region::Global;
  };
  static constexpr unsigned kGlobal = 0;
  /// No object: the value may be null, or have been an integer.
  static constexpr unsigned kNumber = 1;
  static constexpr unsigned kFirstLocal = 2;

  explicit PointsTo(llvm::Function &kernel);

  ObjectSet of(const llvm::Value *value) const;
  const Object &object(unsigned number) const { return objects[number]; }
  ObjectSet none() const { return ObjectSet(objects.size()); }
  const ObjectSet &allIn(Region region) const { return regions[static_cast<unsigned>(region)]; }

private:
  void findObjects(llvm::Function &kernel);
  ObjectSet evaluate(const llvm::Instruction &instruction);
  ObjectSet read(const llvm::Value *pointer) const;
  void write(const llvm::Value *pointer, const llvm::Value *value);
  void grow(ObjectSet &set, const ObjectSet &more);

  std::vector<Object> objects;
  std::vector<ObjectSet> regions;
  std::vector<ObjectSet> contents; ///< For each object, the addresses it may hold.
  llvm::DenseMap<const llvm::Value *, ObjectSet> sets;
  bool hasGrown = false;
};

} // namespace cuport
