#include "translator/print/Variables.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/lower/Symbols.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport::print {
namespace {

/// Deeper expressions are hard to read, and compilers limit nesting.
constexpr unsigned kMaxDepth = 12;
/// How often an address computation may be written out.
constexpr unsigned kMaxCopies = 4;
/// Bounds the time that merging two sets of values takes.
constexpr size_t kMaxPairs = 1024;

/// The block in which `use` is evaluated: a phi's operand is copied at the end of its edge's source.
const BasicBlock *blockOf(const Use &use) {
  const auto *phi = dyn_cast<PHINode>(use.getUser());
  return phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
}

bool isCheap(const Instruction &instruction) {
  return !instruction.getType()->isVectorTy() &&
         isa<GetElementPtrInst, SExtInst, ZExtInst>(instruction);
}

/// Where each value's variable is still needed, given which values are inlined.
class Liveness {
public:
  explicit Liveness(const DenseSet<const Value *> &inlined) : inlined(inlined) {}

  /// Whether assigning `defined` would overwrite a value of `other` that is still needed.
  bool isLiveAtDefinition(const Instruction &other, const Instruction &defined) {
    const Life &life = lifeOf(other);
    const BasicBlock *block = defined.getParent();
    if (isa<PHINode>(defined))
      return life.liveIn.contains(block) || (isa<PHINode>(other) && other.getParent() == block);
    if (other.getParent() == block && defined.comesBefore(&other)) return false;
    const Instruction *last = life.lastUse.lookup(block);
    return last && defined.comesBefore(last);
  }

private:
  struct Life {
    DenseSet<const BasicBlock *> liveIn;
    DenseMap<const BasicBlock *, const Instruction *> lastUse; ///< The terminator if it lives on.
  };

  void addUses(const Value &value, Life &life) {
    for (const Use &use : value.uses()) {
      const auto *user = cast<Instruction>(use.getUser());
      if (inlined.contains(user)) {
        addUses(*user, life);
        continue;
      }
      if (isa<PHINode>(user)) user = blockOf(use)->getTerminator();
      const Instruction *&last = life.lastUse[user->getParent()];
      if (!last || last->comesBefore(user)) last = user;
    }
  }

  const Life &lifeOf(const Instruction &value) {
    auto [entry, isNew] = lives.try_emplace(&value);
    Life &life = entry->second;
    if (!isNew) return life;
    addUses(value, life);
    SmallVector<const BasicBlock *> pending(make_first_range(life.lastUse));
    while (!pending.empty()) {
      const BasicBlock *block = pending.pop_back_val();
      if (block == value.getParent() || !life.liveIn.insert(block).second) continue;
      for (const BasicBlock *earlier : predecessors(block)) {
        life.lastUse[earlier] = earlier->getTerminator();
        pending.push_back(earlier);
      }
    }
    return life;
  }

  const DenseSet<const Value *> &inlined;
  DenseMap<const Value *, Life> lives;
};

} // namespace

std::string placeholderOf(unsigned number) {
  return kPlaceholderStart + std::to_string(number) + kPlaceholderEnd;
}

Variables::Variables(Function &function) {
  readSourceNames(function);
  chooseInlined(function);
  coalescePhis(function);
}

unsigned Variables::numberOf(const Value &value) {
  auto [entry, isNew] = numbers.try_emplace(&value, variables.size());
  if (!isNew) return entry->second;
  Variable &variable = variables.emplace_back();
  variable.wantedName = value.getName().split('.').first.rtrim("0123456789");
  if (variable.wantedName.empty()) variable.wantedName = "t";
  if (const auto *parameter = dyn_cast<Argument>(&value)) {
    variable.sourceType = declaredTypeOf(*parameter);
    if (value.hasName()) variable.wantedName = value.getName().split('.').first;
  }
  const auto *shared = dyn_cast<GlobalVariable>(&value);
  if (const DIGlobalVariable *source = shared ? debugInfoOf(*shared) : nullptr)
    variable = {source->getName().str(), source->getType(), true};
  return entry->second;
}

unsigned Variables::addTemporary(const CType *type) {
  variables.push_back({"saved", nullptr, false, type});
  return variables.size() - 1;
}

void Variables::readSourceNames(Function &function) {
  for (Instruction &position : instructions(function))
    for (DbgVariableRecord &record : filterDbgVars(position.getDbgRecordRange())) {
      const DILocalVariable *source = record.getVariable();
      if (record.hasArgList() || record.getExpression()->getNumElements() || source->isArtificial())
        continue;
      const auto *value = dyn_cast_or_null<Instruction>(record.getVariableLocationOp(0));
      if (!value || record.isAddressOfVariable() != isa<AllocaInst>(value) ||
          source->getName().empty())
        continue;
      Variable &variable = variables[numberOf(*value)];
      // The parameters of inlined functions, and the locals of headers, are no more than hints.
      bool isOwn = !(source->isParameter() && record.getDebugLoc().getInlinedAt()) &&
                   !isLibraryScope(*source->getScope());
      if (!variable.isFromSource && (isOwn || !variable.sourceType))
        variable = {source->getName().str(), source->getType(), isOwn};
    }
}

void Variables::chooseInlined(Function &function) {
  struct Placement {
    unsigned depth = 0;
    unsigned copies = 1;
    unsigned laterEffects = 0; ///< The effects that follow the statement that holds it.
  };
  for (BasicBlock &block : function) {
    DenseMap<const Value *, Placement> placements;
    unsigned laterEffects = 0;
    for (Instruction &instruction : reverse(block)) {
      if (instruction.mayHaveSideEffects()) ++laterEffects;
      Placement placement{0, 0, laterEffects};
      bool canInline = !instruction.mayHaveSideEffects() && !instruction.use_empty() &&
                       !isa<PHINode, AllocaInst>(instruction) &&
                       !(numbers.contains(&instruction) &&
                         variables[numbers[&instruction]].isFromSource);
      if (canInline && isIndexRegister(operationOf(instruction))) {
        inlined.insert(&instruction);
        continue;
      }
      for (const Use &use : instruction.uses()) {
        const auto *user = cast<Instruction>(use.getUser());
        canInline &= blockOf(use) == &block;
        if (!canInline) break;
        Placement outer = isa<PHINode>(user) ? Placement() : placements.lookup(user);
        placement.depth = std::max(placement.depth, outer.depth + 1);
        placement.copies += outer.copies;
        if (instruction.mayReadFromMemory()) canInline &= outer.laterEffects == laterEffects;
        placement.laterEffects = outer.laterEffects;
        // A shuffle names its operands once for each lane.
        canInline &= !isa<ShuffleVectorInst>(user);
      }
      bool mayRepeat = (isCheap(instruction) || (instruction.hasOneUse() &&
                                                 isa<BinaryOperator>(instruction))) &&
                       placement.copies <= kMaxCopies;
      if (canInline && placement.depth <= kMaxDepth && (placement.copies == 1 || mayRepeat))
        inlined.insert(&instruction);
      else
        placement = {0, 1, laterEffects};
      placements[&instruction] = placement;
    }
  }
}

void Variables::coalescePhis(Function &function) {
  Liveness liveness(inlined);
  DenseMap<unsigned, SmallVector<const Instruction *>> members;
  auto groupOf = [&](const Instruction &value) {
    unsigned number = numberOf(value);
    if (members[number].empty()) members[number].push_back(&value);
    return number;
  };
  auto overlap = [&](ArrayRef<const Instruction *> left, ArrayRef<const Instruction *> right) {
    return left.size() * right.size() > kMaxPairs || any_of(left, [&](const Instruction *one) {
             return any_of(right, [&](const Instruction *other) {
               return liveness.isLiveAtDefinition(*one, *other) ||
                      liveness.isLiveAtDefinition(*other, *one);
             });
           });
  };
  for (BasicBlock &block : function)
    for (PHINode &phi : block.phis())
      for (Value *operand : phi.incoming_values()) {
        const auto *incoming = dyn_cast<Instruction>(operand);
        if (!incoming || isInlined(*incoming) || isa<AllocaInst>(incoming)) continue;
        unsigned kept = groupOf(phi), merged = groupOf(*incoming);
        if (!variables[kept].isFromSource && variables[merged].isFromSource) std::swap(kept, merged);
        if (kept == merged ||
            (variables[merged].isFromSource &&
             variables[merged].wantedName != variables[kept].wantedName) ||
            overlap(members[kept], members[merged]))
          continue;
        for (const Instruction *member : members[merged]) numbers[member] = kept;
        members[kept].append(members[merged]);
      }
}

} // namespace cuport::print
