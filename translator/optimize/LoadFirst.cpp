#include "translator/optimize/LoadFirst.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/CostModel.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/optimize/Polynomial.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport {
namespace {

/// More would cost registers, and so threads.
constexpr unsigned kMaxHeldBytes = 64;
/// Bounds the search through the arithmetic of one address.
constexpr unsigned kMaxLifted = 32;

bool holdsBranch(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return instruction.getType()->isFloatingPointTy() &&
         (intrinsic ? intrinsic->getIntrinsicID() == Intrinsic::sqrt : sizeOf(instruction) > 1);
}

/// The operand to tie loads to. The driver gains from knowing that the others do not change.
Use *changingOperandOf(Instruction &operation) {
  auto *found = find_if(operation.operands(), [&](Value *operand) {
    const auto *source = dyn_cast<Instruction>(operand);
    return source && source->getParent() == operation.getParent() &&
           source->getType()->isFloatingPointTy();
  });
  return found == operation.op_end() ? nullptr : found;
}

/// The loads that go before one operation.
class Group {
public:
  explicit Group(Instruction &operation) : operation(operation) {}

  /// Takes a load from before the operation, or from after it and after `writes`.
  bool tryAdd(const MemoryAccess &load, ArrayRef<MemoryAccess> writes = {}) {
    SetVector<Instruction *> moved;
    if (bytes + load.bytes > kMaxHeldBytes ||
        !all_of(writes, [&](const MemoryAccess &write) { return load.isApartFrom(write); }) ||
        !collect(load.address(), moved))
      return false;
    if (operation.comesBefore(load.instruction)) moved.insert(load.instruction);
    for (Instruction *instruction : moved) instruction->moveBefore(&operation);
    loads.push_back(load.instruction);
    bytes += load.bytes;
    return true;
  }

  /// The printer and the driver would move the operation past the load, unless it is pinned.
  void putBehind(Instruction &load) {
    if (!pin) {
      Emitter emit(*operation.getNextNode());
      pin = cast<Instruction>(static_cast<Value *>(
          emit.service("pin", emit.getInt32Ty(), {emit(&operation).asInteger().resize(32)})));
    }
    load.moveAfter(pin);
  }

  /// Whether the value is first used after the operation.
  bool isUsedOnlyLater(const Instruction &value) const {
    return none_of(value.users(), [&](const User *user) {
      const auto *use = cast<Instruction>(user);
      return use->getParent() == operation.getParent() && !isa<PHINode, ExtractElementInst>(use) &&
             !operation.comesBefore(use);
    });
  }

  void tie(Notes &notes) {
    if (loads.empty()) return;
    Use &operand = *changingOperandOf(operation);
    Emitter emit(operation);
    Term bits = emit(operand).asInteger();
    for (Instruction *load : loads) {
      Term part =
          emit(load->getType()->isVectorTy() ? emit.CreateExtractElement(load, uint64_t{0}) : load);
      bits = emit.helper("after_" + std::to_string(bits.bits()), bits.type(),
                         {bits, part.asInteger().resize(32)});
    }
    operand.set(bits.as(operand->getType()));
    notes.add("loads first", operation, "loads start before this operation, which holds a branch");
  }

private:
  /// Lists what must move for `value` to be ready before the operation, operands first.
  bool collect(Value &value, SetVector<Instruction *> &moved, unsigned depth = 0) const {
    auto *instruction = dyn_cast<Instruction>(&value);
    if (!instruction || instruction->getParent() != operation.getParent() ||
        instruction->comesBefore(&operation) || moved.contains(instruction))
      return true;
    if (depth + moved.size() > kMaxLifted || instruction->mayReadOrWriteMemory() ||
        holdsBranch(*instruction) || isWarpOperation(operationOf(*instruction)) ||
        !all_of(instruction->operand_values(),
                [&](Value *operand) { return collect(*operand, moved, depth + 1); }))
      return false;
    return moved.insert(instruction);
  }

  Instruction &operation;
  Instruction *pin = nullptr;
  SmallVector<Instruction *> loads;
  unsigned bytes = 0;
};

/// Tells which loads follow another into the same cache line. They are quick if they wait for it,
/// and slow it down if they do not.
class Lines {
public:
  bool isNew(const MemoryAccess &load) {
    constexpr int32_t kSectorBytes = 32;
    Polynomial address = polynomials.of(load.address());
    const int32_t offset = address.constantTerm();
    address.terms.erase(Polynomial::Product());
    SmallVector<int32_t> &offsets = seen[address.terms];
    if (any_of(offsets, [&](int64_t other) { return std::abs(other - offset) < kSectorBytes; }))
      return false;
    offsets.push_back(offset);
    return true;
  }

private:
  Polynomials polynomials;
  std::map<decltype(Polynomial::terms), SmallVector<int32_t>> seen;
};

/// Splits a block into groups.
class Grouper {
public:
  explicit Grouper(Notes &notes) : notes(notes) {}

  void visit(Instruction &instruction) {
    MemoryAccess access(instruction);
    if (access.isPlain && access.writes) {
      group ? writes.push_back(access) : loads.clear();
    } else if (access.isPlain && access.isIn(kGlobalSpace)) {
      if (group && (!lines.isNew(access) || group->tryAdd(access, writes))) return;
      if (group) endGroup();
      loads.push_back(access);
    } else if (!access.isPlain && instruction.mayReadOrWriteMemory()) {
      endGroup();
    } else if (!group && holdsBranch(instruction) && changingOperandOf(instruction)) {
      startGroup(instruction);
    }
  }

  void endGroup() {
    if (group) group->tie(notes);
    group.reset();
    loads.clear();
    writes.clear();
    lines = {};
  }

private:
  void startGroup(Instruction &operation) {
    group.emplace(operation);
    SmallVector<MemoryAccess> later;
    for (const MemoryAccess &load : loads)
      if (group->isUsedOnlyLater(*load.instruction))
        later.push_back(load);
      else
        lines.isNew(load);
    for (const MemoryAccess &load : later)
      if (lines.isNew(load))
        group->tryAdd(load);
      else if (!load.instruction->getType()->isVectorTy())
        group->putBehind(*load.instruction);
  }

  Notes &notes;
  std::optional<Group> group;
  SmallVector<MemoryAccess> loads;  ///< Before the group's operation, and after any write.
  SmallVector<MemoryAccess> writes; ///< After the operation.
  Lines lines;
};

} // namespace

void loadFirst(Function &kernel, Notes &notes) {
  Grouper grouper(notes);
  for (BasicBlock &block : kernel) {
    for (Instruction &instruction : make_early_inc_range(block)) grouper.visit(instruction);
    grouper.endGroup();
  }
}

} // namespace cuport
