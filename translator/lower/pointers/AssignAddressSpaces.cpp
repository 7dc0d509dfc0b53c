#include "translator/lower/pointers/AssignAddressSpaces.h"

#include "translator/lower/pointers/SharedWindow.h"
#include "translator/lower/pointers/TaggedPointers.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace cuport {
namespace {

using Region = PointsTo::Region;

/// Turns constant expressions into instructions of the entry block.
class ConstantExpander {
public:
  explicit ConstantExpander(Function &kernel)
      : start(kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

  void expandOperands(Instruction &user) {
    for (Use &operand : user.operands())
      if (auto *expression = dyn_cast<ConstantExpr>(operand)) operand.set(expand(*expression));
  }

private:
  Instruction *expand(ConstantExpr &expression) {
    if (Instruction *known = expanded.lookup(&expression)) return known;
    Instruction *instruction = expression.getAsInstruction();
    expandOperands(*instruction);
    instruction->insertBefore(start);
    return expanded[&expression] = instruction;
  }

  BasicBlock::iterator start;
  DenseMap<ConstantExpr *, Instruction *> expanded;
};

void prepare(Function &kernel) {
  EliminateUnreachableBlocks(kernel);
  for (IntrinsicInst *marker : instructionsOf<IntrinsicInst>(kernel))
    if (marker->isLifetimeStartOrEnd()) marker->eraseFromParent();
  ConstantExpander expander(kernel);
  for (Instruction *instruction : instructionsOf<Instruction>(kernel))
    expander.expandOperands(*instruction);
}

/// OpenCL has no private atomics, and no other thread could tell the difference.
void removePrivateAtomics(Function &kernel) {
  for (Instruction *access : instructionsOf<Instruction>(kernel)) {
    if (!access->isAtomic() || !addressOf(*access)) continue;
    if (!isPointerInto(*addressOf(*access)->get(), kPrivateSpace)) continue;
    if (auto *load = dyn_cast<LoadInst>(access))
      load->setAtomic(AtomicOrdering::NotAtomic);
    else if (auto *store = dyn_cast<StoreInst>(access))
      store->setAtomic(AtomicOrdering::NotAtomic);
    else if (auto *update = dyn_cast<AtomicRMWInst>(access))
      lowerAtomicRMWInst(update);
    else
      lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(access));
  }
}

/// Chooses each pointer's new type, and so which objects need an address that is an integer.
class PointerTypes {
public:
  PointerTypes(Function &kernel, const PointsTo &pointsTo)
      : context(kernel.getContext()), pointsTo(pointsTo), escaping(pointsTo.none()) {
    for (ObjectSet before; before != escaping;) {
      before = escaping;
      for (Instruction &instruction : instructions(kernel)) findEscapes(instruction);
    }
  }

  Type *of(const Value *pointer) const {
    ObjectSet targets = pointsTo.of(pointer);
    auto reaches = [&](Region region) { return targets.anyCommon(pointsTo.allIn(region)); };
    bool isPrivate = reaches(Region::Private);
    bool isShared = reaches(Region::StaticShared) || reaches(Region::DynamicShared);
    if (!isPrivate && !isShared) return PointerType::get(context, kGlobalSpace);
    // Null counts as a number, since a real local or private address may be zero.
    bool isMixed = targets[PointsTo::kNumber] || reaches(Region::Global) || (isPrivate && isShared);
    bool spansArenas = reaches(Region::StaticShared) && reaches(Region::DynamicShared) &&
                       targets.anyCommon(escaping);
    if (isMixed || spansArenas) return Type::getInt64Ty(context);
    return PointerType::get(context, isPrivate ? kPrivateSpace : kSharedSpace);
  }

  /// Whether `comparison` asks if pointers into different spaces are equal.
  bool isDecided(const ICmpInst &comparison) const {
    Type *left = of(comparison.getOperand(0));
    Type *right = of(comparison.getOperand(1));
    return comparison.isEquality() && left != right && left->isPointerTy() && right->isPointerTy();
  }

  const ObjectSet &escapingObjects() const { return escaping; }

private:
  void findEscapes(Instruction &instruction) {
    if (instruction.getType()->isPointerTy() && of(&instruction)->isIntegerTy())
      escaping |= pointsTo.of(&instruction);
    if (isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst, FreezeInst>(instruction))
      return;
    if (auto *comparison = dyn_cast<ICmpInst>(&instruction))
      if (of(comparison->getOperand(0)) == of(comparison->getOperand(1)) || isDecided(*comparison))
        return;
    for (Use &operand : instruction.operands())
      if (operand->getType()->isPointerTy() && &operand != addressOf(instruction))
        escaping |= pointsTo.of(operand);
  }

  LLVMContext &context;
  const PointsTo &pointsTo;
  ObjectSet escaping;
};

/// Retypes instructions in place where it can, which keeps their names and debug records.
class Rewriter {
public:
  explicit Rewriter(Function &kernel)
      : kernel(kernel), pointsTo(kernel), types(kernel, pointsTo),
        globalType(PointerType::get(kernel.getContext(), kGlobalSpace)),
        integerType(Type::getInt64Ty(kernel.getContext())) {}

  void run() {
    std::vector<Instruction *> inOrder;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel))
      for (Instruction &instruction : *block) {
        inOrder.push_back(&instruction);
        if (instruction.getType()->isPointerTy()) oldTypes[&instruction] = instruction.getType();
      }
    TaggedPointers tags(kernel, pointsTo, types.escapingObjects());
    tagged = &tags;
    for (AllocaInst *local : instructionsOf<AllocaInst>(kernel))
      local->mutateType(PointerType::get(kernel.getContext(), kPrivateSpace));

    for (Instruction *instruction : inOrder) rewrite(*instruction);
    for (Instruction *instruction : inOrder)
      if (isa<PHINode>(instruction) && oldTypes.contains(instruction))
        convertOperands(*instruction, instruction->getType());
    eraseReplaced();
    for (auto &[access, targets] : dispatches) tags.dispatch(*access, targets);
    tags.moveObjects();
  }

private:
  /// A value's type before this pass, if it was a pointer.
  Type *oldPointerType(Value *value) const {
    if (isa<Instruction>(value)) return oldTypes.lookup(value);
    return value->getType()->isPointerTy() && !isa<Function>(value) ? value->getType() : nullptr;
  }

  Value *convert(Value *old, Type *type) {
    if (isa<ConstantPointerNull, UndefValue>(old)) return Constant::getNullValue(type);
    Value *value = latest(old);
    if (value->getType() == type) return value;
    // Only a pointer that has no target, or was cast to the wrong space, changes its space.
    if (type != integerType && type != globalType) return Constant::getNullValue(type);
    bool isLocal = isPointerInto(*value, kSharedSpace) || isPointerInto(*value, kPrivateSpace);
    if (isLocal && type == globalType) return Constant::getNullValue(type);

    Value *&converted = conversions[{value, type}];
    if (converted) return converted;
    auto *definition = dyn_cast<Instruction>(value);
    Emitter emit(definition && !isa<AllocaInst>(definition)
                     ? **definition->getInsertionPointAfterDef()
                     : *kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (isLocal) return converted = tagged->toInteger(emit, value, pointsTo.of(old));
    if (value->getType()->isIntegerTy()) return converted = emit(value).as(type);
    return converted = emit.CreatePointerCast(value, type);
  }

  void convertOperands(Instruction &user, Type *type) {
    for (Use &operand : user.operands())
      if (oldPointerType(operand)) operand.set(convert(operand, type));
  }

  /// The type in which memory and unknown instructions get `pointer`.
  Type *storedType(Value *pointer) const {
    return types.of(pointer) == globalType ? globalType : integerType;
  }

  void rewrite(Instruction &instruction) {
    Type *type = oldTypes.contains(&instruction) ? types.of(&instruction) : nullptr;
    if (addressOf(instruction)) return rewriteAccess(instruction, type);
    if (type) return rewritePointer(instruction, type);
    if (isa<PHINode>(instruction)) return;
    if (!isa<ICmpInst, PtrToIntInst>(instruction)) return rewriteUnknown(instruction, nullptr);

    Value *first = instruction.getOperand(0);
    if (!oldPointerType(first)) return;
    if (auto *comparison = dyn_cast<ICmpInst>(&instruction)) {
      if (types.isDecided(*comparison))
        return supersede(instruction, ConstantInt::getBool(instruction.getType(),
                                                           !comparison->isTrueWhenEqual()));
      bool isAlike = types.of(first) == types.of(instruction.getOperand(1));
      return convertOperands(instruction, isAlike ? types.of(first) : integerType);
    }
    if (types.of(first) == globalType) return convertOperands(instruction, globalType);
    Value *address = convert(first, integerType);
    Emitter emit(instruction);
    supersede(instruction, emit(address).resize(instruction.getType()->getIntegerBitWidth()));
  }

  void rewritePointer(Instruction &instruction, Type *type) {
    if (isa<AllocaInst>(instruction)) return;
    if (isa<AddrSpaceCastInst>(instruction))
      return supersede(instruction, convert(instruction.getOperand(0), type));
    if (!isa<GetElementPtrInst, IntToPtrInst, PHINode, SelectInst, FreezeInst>(instruction))
      return rewriteUnknown(instruction, type);
    Emitter emit(instruction);
    if (type == integerType && isa<GetElementPtrInst>(instruction)) {
      Term base = emit(convert(instruction.getOperand(0), type));
      return supersede(instruction,
                       base + emitGEPOffset(&emit, kernel.getDataLayout(), &instruction, true));
    }
    if (type == integerType && isa<IntToPtrInst>(instruction))
      return supersede(instruction, emit(latest(instruction.getOperand(0))).resize(64));
    if (!isa<PHINode>(instruction)) convertOperands(instruction, type);
    instruction.mutateType(type);
  }

  void rewriteAccess(Instruction &access, Type *type) {
    Use &address = *addressOf(access);
    for (Use &operand : access.operands())
      if (&operand != &address && oldPointerType(operand))
        operand.set(convert(operand, storedType(operand)));
    if (type) access.mutateType(type);
    if (types.of(address) != integerType) return address.set(convert(address, types.of(address)));
    dispatches.emplace_back(&access, pointsTo.of(address));
    address.set(
        new IntToPtrInst(convert(address, integerType), globalType, "", access.getIterator()));
  }

  /// Calls and aggregates keep their types, and carry pointers as memory does.
  void rewriteUnknown(Instruction &instruction, Type *type) {
    Emitter emit(instruction);
    for (Use &operand : instruction.operands())
      if (Type *old = oldPointerType(operand)) {
        Value *value = convert(operand, storedType(operand));
        operand.set(value->getType() == integerType ? emit.CreateIntToPtr(value, old)
                                                    : emit.CreatePointerCast(value, old));
      }
    if (!type) return;
    emit.moveTo(*instruction.getNextNode());
    renamed[&instruction] = emit.CreatePointerCast(&instruction, type);
  }

  Value *latest(Value *value) const {
    return renamed.lookup(value) ? renamed.lookup(value) : value;
  }

  void supersede(Instruction &old, Value *replacement) {
    renamed[&old] = replacement;
    replaced.push_back(&old);
  }

  void eraseReplaced() {
    for (Instruction *old : replaced) {
      old->mutateType(renamed[old]->getType());
      replace(*old, renamed[old]);
    }
  }

  Function &kernel;
  PointsTo pointsTo;
  PointerTypes types;
  TaggedPointers *tagged = nullptr;
  Type *globalType;
  Type *integerType;
  DenseMap<Value *, Type *> oldTypes;
  DenseMap<Value *, Value *> renamed;
  DenseMap<std::pair<Value *, Type *>, Value *> conversions;
  std::vector<Instruction *> replaced;
  std::vector<std::pair<Instruction *, ObjectSet>> dispatches;
};

} // namespace

void assignAddressSpacesIn(Function &kernel) {
  prepare(kernel);
  Rewriter(kernel).run();
  removePrivateAtomics(kernel);
  for (CallInst *call : instructionsOf<CallInst>(kernel))
    if (isNativeSharedAddress(*call))
      replace(*call,
              Emitter(*call).Insert(new PtrToIntInst(call->getArgOperand(0), call->getType())));
}

bool needsTaggedPointers(Function &kernel) {
  prepare(kernel);
  PointsTo pointsTo(kernel);
  return PointerTypes(kernel, pointsTo).escapingObjects().find_last() >= int{PointsTo::kFirstLocal};
}

void assignAddressSpaces(Module &module, PassContext & /*context*/) {
  for (Function &kernel : module)
    if (!kernel.isDeclaration()) assignAddressSpacesIn(kernel);
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    if (isPointerInto(variable, kSharedSpace) && variable.use_empty()) variable.eraseFromParent();
  }
}

} // namespace cuport
