// Shared and private addresses as integers that cannot be mistaken for global ones.
#pragma once

#include "translator/lower/builder/Emitter.h"
#include "translator/lower/pointers/PointsTo.h"

#include <array>

namespace cuport {

/// OpenCL promises nothing about the bits of a local or private pointer, or about the distance
/// between two objects. So each region's escaping objects move into one arena, and an address is
/// the region's tag plus an offset into it.
class TaggedPointers {
public:
  TaggedPointers(llvm::Function &kernel, const PointsTo &pointsTo, const ObjectSet &escaping);

  /// `pointer` points into `targets`, which all lie in one region other than the global one.
  Term toInteger(Emitter &emit, llvm::Value *pointer, const ObjectSet &targets) const;
  /// Repeats `access` for each region of `targets`. Its address is an `inttoptr` of a tagged value.
  void dispatch(llvm::Instruction &access, const ObjectSet &targets) const;
  /// Replaces the escaping objects with their places in the arenas.
  void moveObjects();

private:
  using Region = PointsTo::Region;
  struct Member {
    llvm::Value *object;
    uint64_t offset;
  };
  struct Arena {
    llvm::Value *base = nullptr;
    std::vector<Member> members;
  };

  void layOut(Region region, const ObjectSet &members);
  llvm::SmallVector<Region> regionsOf(const ObjectSet &targets) const;
  llvm::Value *baseOf(Region region) const { return arenas[static_cast<unsigned>(region)].base; }
  llvm::Value *repeatIn(llvm::ArrayRef<Region> regions, Emitter &emit, llvm::Instruction &access,
                        Term address) const;

  llvm::Function &kernel;
  const PointsTo &pointsTo;
  std::array<Arena, 4> arenas;
};

/// The operand that a load, store or atomic accesses; null for any other instruction.
llvm::Use *addressOf(llvm::Instruction &instruction);

} // namespace cuport
