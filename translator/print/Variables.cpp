#include "translator/print/Variables.h"

#include "translator/lower/Symbols.h"
#include "translator/print/Inlining.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport::print {
namespace {

/// Bounds the time that merging two sets of values takes.
constexpr size_t kMaxPairs = 1024;
constexpr size_t kMaxNestedTerms = 3;

/// The block in which `use` is evaluated: a phi's operand is copied at the end of its edge's
/// source.
const BasicBlock *blockOf(const Use &use) {
  const auto *phi = dyn_cast<PHINode>(use.getUser());
  return phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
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

Origin originOf(const DILocalVariable &variable) {
  return isLibraryScope(*variable.getScope()) ? Origin()
                                              : Origin{variable.getScope(), variable.getLine()};
}

bool isConstNumber(const DIType *type) {
  return type && type->getTag() == dwarf::DW_TAG_const_type &&
         isa_and_nonnull<DIBasicType>(plainTypeOf(type));
}

/// A noun for a temporary that Clang has named after its operation.
StringRef nounFor(const Value &value, StringRef name) {
  if (!isa<Instruction>(value) || isa<AllocaInst>(value)) return name;
  if (value.getType()->isPointerTy() && is_contained({"add", "arrayidx", "arraydecay", "t"}, name))
    return "pointer";
  return StringSwitch<StringRef>(name)
      .Case("add", "sum")
      .Case("sub", "difference")
      .Case("mul", "product")
      .Case("div", "quotient")
      .Case("rem", "rest")
      .Cases("and", "or", "xor", "not", "bits")
      .Cases("shl", "shr", "shifted")
      .Cases("cmp", "tobool", "lnot", "test")
      .Cases("conv", "idxprom", "cond", "fneg", "value")
      .Cases("call", "retval", "result")
      .Default(name);
}

} // namespace

std::string placeholderOf(unsigned number) {
  return kPlaceholderStart + std::to_string(number) + kPlaceholderEnd;
}

Variables::Variables(Function &function, Audience audience) : audience(audience) {
  for (const Argument &parameter : function.args()) numberOf(parameter);
  readSourceNames(function);
  if (audience == Audience::People) mergeParameters(function);
  if (keepsShape(function)) nameLongSums(function);
  inlined = chooseInlined(function, audience, [&](const Value &value) {
    return numbers.contains(&value) && variables[numbers[&value]].isFromSource;
  });
  coalescePhis(function);
}

unsigned Variables::numberOf(const Value &value) {
  auto [entry, isNew] = numbers.try_emplace(&value, variables.size());
  if (!isNew) return entry->second;
  Variable &variable = variables.emplace_back();
  variable.wantedName = value.getName().split('.').first.rtrim("0123456789");
  if (variable.wantedName.empty()) variable.wantedName = "t";
  if (audience == Audience::People) variable.wantedName = nounFor(value, variable.wantedName).str();
  if (const auto *parameter = dyn_cast<Argument>(&value)) {
    variable.sourceType = declaredTypeOf(*parameter);
    variable.isConst = audience == Audience::People && !parameter->getType()->isPointerTy() &&
                       isConstNumber(variable.sourceType);
    if (value.hasName()) variable.wantedName = value.getName().split('.').first;
  }
  const auto *load = dyn_cast<LoadInst>(&value);
  variable.isOldValue = load && isPlainVariable(*load->getPointerOperand());
  if (asKeptCall(value)) variable.wantedName = "result";
  const auto *shared = dyn_cast<GlobalVariable>(&value);
  if (const DIGlobalVariable *source = shared ? debugInfoOf(*shared) : nullptr)
    variable = {source->getName().str(),
                source->getType(),
                true,
                {dyn_cast_or_null<DILocalScope>(source->getScope()), source->getLine()}};
  if (std::optional<SourceVariable> source = asRestoredVariable(value))
    variable = {source->name, source->type, true, originOf(*source->whole),
                source->whole->isParameter()};
  if (isPlainVariable(value))
    variable.isConst =
        isConstNumber(variable.sourceType) &&
        count_if(value.users(), [](const User *each) { return isa<StoreInst>(each); }) == 1;
  // The temporaries of a call are written whole before they are read.
  for (const Use &use : value.uses()) {
    const CallInst *call = isa<AllocaInst>(value) ? asKeptCall(*use.getUser()) : nullptr;
    const Argument *parameter =
        call ? call->getCalledFunction()->getArg(use.getOperandNo()) : nullptr;
    if (!parameter || variable.sourceType) continue;
    const DIType *declared = declaredTypeOf(*parameter);
    if (!parameter->hasPointeeInMemoryValueAttr()) {
      if (!value.getName().starts_with("ref.tmp")) continue;
      const auto *reference = dyn_cast_or_null<DIDerivedType>(plainTypeOf(declared));
      declared = reference ? reference->getBaseType() : nullptr;
    }
    variable = {parameter->hasStructRetAttr() ? "tmp" : parameter->getName().str(), declared};
    if (value.getName().starts_with("tmp") || value.getName().starts_with("agg.tmp") ||
        value.getName().starts_with("ref.tmp"))
      placed.insert(&value);
  }
  return entry->second;
}

unsigned Variables::addTemporary(const CType *type, const std::string &name) {
  variables.push_back({.wantedName = name, .type = type});
  return variables.size() - 1;
}

void Variables::readRecord(const DbgVariableRecord &record) {
  const DILocalVariable &source = *record.getVariable();
  auto fragment = record.getExpression()->getFragmentInfo();
  if (record.hasArgList() || record.getExpression()->getNumElements() != (fragment ? 3 : 0) ||
      source.isArtificial() || source.getName().empty())
    return;
  const Value *value = record.getVariableLocationOp(0);
  bool isInlinedCall = record.getDebugLoc().getInlinedAt();
  if (isa_and_nonnull<Argument>(value) && source.isParameter() && !isInlinedCall)
    variables[numberOf(*value)].origin = originOf(source);
  if (!isa_and_nonnull<Instruction>(value) ||
      record.isAddressOfVariable() != isa<AllocaInst>(value))
    return;
  Variable &variable = variables[numberOf(*value)];
  if (record.isAddressOfVariable()) placed.insert(value);
  // Members, the parameters of inlined functions, and the locals of headers are no more than hints.
  bool isOwn =
      !fragment && !(source.isParameter() && isInlinedCall) && !isLibraryScope(*source.getScope());
  bool isBetter = isOwn || !variable.sourceType ||
                  (!variable.origin.scope && !isLibraryScope(*source.getScope()));
  if (variable.isFromSource || !isBetter) return;
  SourceVariable named{&source, source.getName().str(), source.getType()};
  if (fragment) named = memberOf(source, fragment->OffsetInBits / 8);
  variable = {named.name, named.type, isOwn, originOf(source), isOwn && source.isParameter()};
}

void Variables::readSourceNames(Function &function) {
  for (Instruction &position : instructions(function))
    for (DbgVariableRecord &record : filterDbgVars(position.getDbgRecordRange()))
      readRecord(record);
}

/// A parameter that the source assigns to, or takes the address of, is a variable that starts from
/// it.
void Variables::mergeParameters(Function &function) {
  DenseSet<const Value *> assigned;
  for (Instruction &instruction : function.getEntryBlock()) {
    const auto *store = dyn_cast<StoreInst>(&instruction);
    if (!store || !assigned.insert(store->getPointerOperand()).second) continue;
    const Value &value = *store->getValueOperand(), &storage = *store->getPointerOperand();
    if (!isa<Argument>(value) || !value.hasOneUse() || !isa<AllocaInst>(storage) ||
        cast<AllocaInst>(storage).getAllocatedType() != value.getType() ||
        !variables[numberOf(storage)].isParameter ||
        (value.getType()->isPointerTy() && !isPlainVariable(storage)))
      continue;
    Origin origin = variables[numberOf(storage)].origin;
    unsigned number = numberOf(value);
    numbers[&storage] = number;
    variables[number].origin = origin;
    variables[number].isConst = false;
  }
}

/// A long sum of products adds up in one variable, term by term, and not in nested calls of fma.
void Variables::nameLongSums(Function &function) {
  auto isTerm = [](const Value *value) {
    const auto *call = dyn_cast<IntrinsicInst>(value);
    return call && call->getIntrinsicID() == Intrinsic::fma && !isLazy(*call);
  };
  DenseSet<const Value *> seen;
  for (const BasicBlock &block : function)
    for (const Instruction &last : reverse(block)) {
      if (!isTerm(&last) || seen.contains(&last)) continue;
      SmallVector<const Value *> earlier;
      for (const Value *term = last.getOperand(2);
           isTerm(term) && term->hasOneUse() && !numbers.contains(term) &&
           cast<Instruction>(term)->getParent() == &block;
           term = cast<Instruction>(term)->getOperand(2))
        earlier.push_back(term);
      seen.insert(earlier.begin(), earlier.end());
      if (earlier.size() < kMaxNestedTerms) continue;
      variables.push_back({.wantedName = "sum", .isFromSource = true});
      for (const Value *term : earlier) numbers[term] = variables.size() - 1;
    }
}

bool Variables::isOnlyNamed(const Value &address) const {
  return all_of(address.uses(), [&](const Use &use) {
    const User *user = use.getUser();
    if (isa<GetElementPtrInst>(user)) return isInlined(*user) && isOnlyNamed(*user);
    return isa<LoadInst, MemCpyInst>(user) || asKeptCall(*user) ||
           helperNameOf(*user) == kStructLiteral ||
           (isa<StoreInst>(user) && use.getOperandNo() == 1);
  });
}

bool Variables::isScoped(const Value &object) {
  if (!isa<AllocaInst>(object)) return false;
  return isRestoredVariable(object) || (placed.contains(&object) && isOnlyNamed(object));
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
        if (!variables[kept].isFromSource && variables[merged].isFromSource)
          std::swap(kept, merged);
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
