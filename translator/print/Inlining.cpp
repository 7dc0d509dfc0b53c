#include "translator/print/Inlining.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/support/Diagnostics.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::print {
namespace {

/// Deeper expressions are hard to read, and compilers limit nesting. The source's own may be
/// deeper.
constexpr unsigned kMaxDepth = 12;
constexpr unsigned kMaxSourceDepth = 64;
/// How often an address computation may be written out.
constexpr unsigned kMaxCopies = 4;

/// The block in which `use` is evaluated: a phi's operand is copied at the end of its edge's
/// source.
const BasicBlock *blockOf(const Use &use) {
  const auto *phi = dyn_cast<PHINode>(use.getUser());
  return phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
}

/// Whether all that can reach `address` names it. Kept functions do not hold on to pointers.
bool isOnlyNamed(const Value &address) {
  return all_of(address.uses(), [](const Use &use) {
    const auto &user = *cast<Instruction>(use.getUser());
    if (isa<GetElementPtrInst>(user)) return isOnlyNamed(user);
    return !user.isVolatile() && (isa<LoadInst, MemCpyInst>(user) || asKeptCall(user) ||
                                  helperNameOf(user) == kStructLiteral ||
                                  (isa<StoreInst>(user) && use.getOperandNo() == 1));
  });
}

/// The function's own variables, which no write to other memory can change.
DenseSet<const Value *> localsOf(const Function &function) {
  DenseSet<const Value *> locals;
  if (!keepsShape(function)) return locals;
  for (const Argument &parameter : function.args())
    if (parameter.hasPointeeInMemoryValueAttr() && isOnlyNamed(parameter))
      locals.insert(&parameter);
  for (const Instruction &local : function.getEntryBlock())
    if (isa<AllocaInst>(local) && isOnlyNamed(local)) locals.insert(&local);
  return locals;
}

const Value *objectOf(const Value *address) {
  return address ? getUnderlyingObject(address, 0) : nullptr;
}

bool accessesRestoredVariable(const Instruction &instruction) {
  const Value *object = objectOf(getLoadStorePointerOperand(&instruction));
  return object && isRestoredVariable(*object);
}

/// Whether `holds` for `instruction`, or for an operand that has to stand inside it.
bool anyPart(const Instruction &instruction, function_ref<bool(const Instruction &)> holds) {
  return holds(instruction) || any_of(instruction.operand_values(), [&](const Value *operand) {
           const auto *inner = dyn_cast<Instruction>(operand);
           return inner && isLazy(*inner) && anyPart(*inner, holds);
         });
}

/// Whether C evaluates `use` exactly once each time it evaluates the user.
bool isSureToRun(const Use &use) {
  const auto &user = *cast<Instruction>(use.getUser());
  if (isa<SelectInst>(user)) return use.getOperandNo() == 0;
  return !isLazy(user) && !isa<PHINode>(user) &&
         !(isa<BinaryOperator>(user) && user.getType()->isIntegerTy(1));
}

bool isOnOneLine(const Instruction &one, const Instruction &other) {
  const DILocation *first = one.getDebugLoc(), *second = other.getDebugLoc();
  return first && second && first->getLine() == second->getLine() &&
         first->getInlinedAt() == second->getInlinedAt();
}

/// Goes through one block from its end, so that each value's users are placed before it is.
class BlockInliner {
public:
  BlockInliner(Audience audience, function_ref<bool(const Value &)> hasSourceName,
               const DenseSet<const Value *> &locals, DenseSet<const Value *> &inlined)
      : isForPeople(audience == Audience::People), hasSourceName(hasSourceName), locals(locals),
        inlined(inlined) {}

  void run(const BasicBlock &block) {
    end = position = nextWrite = nextStatement = block.size();
    for (const Instruction &instruction : reverse(block)) {
      --position;
      if (isAlwaysAtHand(instruction)) {
        inlined.insert(&instruction);
        continue;
      }
      std::optional<Placement> inside = placementInUsers(instruction);
      bool isInlined = inside && (isLazy(instruction) || fits(instruction, *inside));
      if (isInlined) inlined.insert(&instruction);
      Placement &placement = placements[&instruction] =
          isInlined ? *inside : Placement{0, 1, position, position};
      if (instruction.mayHaveSideEffects()) placement.deadline = position;
      if (!isInlined && (!instruction.use_empty() || instruction.mayHaveSideEffects()))
        nextStatement = position;
      noteAccesses(instruction);
    }
  }

private:
  struct Placement {
    unsigned depth = 0;
    unsigned copies = 0;
    size_t statement = 0; ///< The position of the last statement that holds it.
    size_t deadline = 0;  ///< Its reads may happen as late as just before this position.
    bool isSureToRun = true;
  };
  struct Write {
    size_t position;
    int64_t start;
    int64_t end;
  };

  bool isAlwaysAtHand(const Instruction &instruction) const {
    if (instruction.use_empty() || hasSourceName(instruction)) return false;
    auto isFixed = [&](const Value *each) { return isa<Constant, Argument, AllocaInst>(each); };
    if (isa<GetElementPtrInst>(instruction))
      return isFixed(instruction.getOperand(0)) &&
             cast<GetElementPtrInst>(instruction).hasAllConstantIndices();
    return isIndexRegister(operationOf(instruction)) ||
           (isForPeople && isa<ICmpInst>(instruction) &&
            instruction.getName().starts_with("tobool") &&
            all_of(instruction.operand_values(), isFixed));
  }

  /// Nothing if it cannot stand in all of them.
  std::optional<Placement> placementInUsers(const Instruction &instruction) const {
    if (instruction.use_empty() || isa<PHINode, AllocaInst>(instruction)) return std::nullopt;
    Placement placement;
    for (const Use &use : instruction.uses()) {
      // A shuffle names its operands once for each lane.
      if (blockOf(use) != instruction.getParent() || isa<ShuffleVectorInst>(use.getUser()))
        return std::nullopt;
      Placement outer = isa<PHINode>(use.getUser()) ? Placement{0, 1, end, end}
                                                    : placements.lookup(use.getUser());
      placement = {std::max(placement.depth, outer.depth + 1), placement.copies + outer.copies,
                   std::max(placement.statement, outer.statement),
                   std::max(placement.deadline, outer.deadline),
                   placement.isSureToRun && outer.isSureToRun && isSureToRun(use)};
    }
    return placement;
  }

  bool mayRepeat(const Instruction &instruction) const {
    if (!instruction.getType()->isVectorTy() &&
        isa<GetElementPtrInst, SExtInst, ZExtInst>(instruction))
      return true;
    return instruction.hasOneUse() && (isa<BinaryOperator>(instruction) ||
                                       (isForPeople && isa<LoadInst, CastInst>(instruction)));
  }

  bool accessesLocal(const Instruction &instruction) const {
    return locals.contains(objectOf(getLoadStorePointerOperand(&instruction)));
  }

  bool fits(const Instruction &instruction, const Placement &placement) const {
    auto isOutdated = [&](const Instruction &part) {
      return !seesSameLocals(part, placement.deadline) ||
             (part.mayReadFromMemory() && !part.mayHaveSideEffects() && !accessesLocal(part) &&
              nextWrite < placement.deadline);
    };
    if (hasSourceName(instruction) || anyPart(instruction, isOutdated)) return false;
    if (accessesRestoredVariable(instruction)) return true;
    if (placement.depth > (isForPeople ? kMaxSourceDepth : kMaxDepth)) return false;
    if (instruction.mayHaveSideEffects()) return isForPeople && keepsOrder(instruction, placement);
    return placement.copies == 1 || (mayRepeat(instruction) && placement.copies <= kMaxCopies);
  }

  /// An effect may move into the next statement, past nothing that touches memory. Volatile reads
  /// on one line of the source have no order among themselves.
  bool keepsOrder(const Instruction &effect, const Placement &placement) const {
    if (placement.copies != 1 || !placement.isSureToRun || nextStatement < placement.statement ||
        effect.getType()->isVectorTy())
      return false;
    for (auto [at, access] : reverse(accesses)) {
      if (at >= placement.deadline) break;
      if (!isa<LoadInst>(effect) || !isa<LoadInst>(access) || !isOnOneLine(effect, *access))
        return false;
    }
    return true;
  }

  /// The bytes of a local that `instruction` may touch through `address`.
  Write extentOf(const Instruction &instruction, const Value &address) const {
    if (!isa<LoadInst, StoreInst>(instruction)) return {position, 0, INT64_MAX};
    const DataLayout &layout = instruction.getDataLayout();
    int64_t start = 0;
    if (!locals.contains(GetPointerBaseWithConstantOffset(&address, start, layout)))
      return {position, 0, INT64_MAX};
    Type *held =
        isa<LoadInst>(instruction) ? instruction.getType() : instruction.getOperand(0)->getType();
    return {position, start, start + static_cast<int64_t>(layout.getTypeStoreSize(held))};
  }

  bool seesSameLocals(const Instruction &instruction, size_t deadline) const {
    if (!isa<LoadInst, CallInst>(instruction)) return true;
    for (const Value *operand : instruction.operand_values()) {
      auto found = variableWrites.find(objectOf(operand));
      if (found == variableWrites.end()) continue;
      Write read = extentOf(instruction, *operand);
      for (const Write &write : reverse(found->second)) {
        if (write.position >= deadline) break;
        if (write.start < read.end && read.start < write.end) return false;
      }
    }
    return true;
  }

  void noteAccesses(const Instruction &instruction) {
    if (instruction.mayHaveSideEffects() && !accessesLocal(instruction)) nextWrite = position;
    if ((instruction.mayHaveSideEffects() || instruction.mayReadFromMemory()) &&
        !accessesRestoredVariable(instruction))
      accesses.emplace_back(position, &instruction);
    if (!instruction.mayWriteToMemory()) return;
    for (const Use &operand : instruction.operands()) {
      const Value *object = objectOf(operand);
      const auto *call = dyn_cast<CallInst>(&instruction);
      bool isOnlyRead =
          call && (isa<MemCpyInst>(call) ? operand.getOperandNo() == 1
                                         : call->isArgOperand(&operand) &&
                                               call->isByValArgument(operand.getOperandNo()));
      if (locals.contains(object) && !isOnlyRead)
        variableWrites[object].push_back(extentOf(instruction, *operand));
    }
  }

  bool isForPeople;
  function_ref<bool(const Value &)> hasSourceName;
  const DenseSet<const Value *> &locals;
  DenseSet<const Value *> &inlined;
  DenseMap<const Value *, Placement> placements;
  size_t end = 0;
  size_t position = 0;
  // Of what follows `position`; the lists have the nearest last.
  size_t nextWrite = 0;
  size_t nextStatement = 0;
  std::vector<std::pair<size_t, const Instruction *>> accesses;
  DenseMap<const Value *, SmallVector<Write>> variableWrites;
};

} // namespace

DenseSet<const Value *> chooseInlined(const Function &function, Audience audience,
                                      function_ref<bool(const Value &)> hasSourceName) {
  DenseSet<const Value *> inlined;
  const DenseSet<const Value *> locals = localsOf(function);
  for (const BasicBlock &block : function)
    BlockInliner(audience, hasSourceName, locals, inlined).run(block);
  // Running one unconditionally could fault or divide by zero.
  for (const Instruction &instruction : instructions(function))
    if (isLazy(instruction) && !instruction.use_empty() && !inlined.contains(&instruction))
      internalError("a conditional operand has left its expression", &instruction);
  return inlined;
}

} // namespace cuport::print
