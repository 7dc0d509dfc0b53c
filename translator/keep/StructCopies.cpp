#include "translator/keep/StructCopies.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport::keep {
namespace {

constexpr size_t kMaxPieces = 64;
constexpr size_t kMaxLiteralFields = 4;
/// On a piece of a copy: the length of the whole.
constexpr StringLiteral kCopied = "cuport.copied";

/// False if the type has padding, which a union may use, or too many fields.
bool addFields(Type *type, const DataLayout &layout, SmallVectorImpl<Type *> &fields) {
  if (!type->isAggregateType()) {
    fields.push_back(type);
    return fields.size() <= kMaxPieces &&
           layout.getTypeSizeInBits(type) == layout.getTypeAllocSizeInBits(type);
  }
  if (auto *record = dyn_cast<StructType>(type))
    return !layout.getStructLayout(record)->hasPadding() &&
           all_of(record->elements(), [&](Type *each) { return addFields(each, layout, fields); });
  return all_of(seq(type->getArrayNumElements()),
                [&](uint64_t) { return addFields(type->getArrayElementType(), layout, fields); });
}

Type *typeAt(Value *address) {
  if (auto *element = dyn_cast<GEPOperator>(address)) return element->getResultElementType();
  if (auto *local = dyn_cast<AllocaInst>(address)) return local->getAllocatedType();
  if (auto *parameter = dyn_cast<Argument>(address))
    return parameter->getPointeeInMemoryValueType();
  auto *variable = dyn_cast<GlobalVariable>(address->stripPointerCasts());
  return variable ? variable->getValueType() : nullptr;
}

SmallVector<Type *> piecesOf(MemCpyInst &copy, uint64_t length) {
  const DataLayout &layout = copy.getDataLayout();
  for (Value *address : {copy.getRawDest(), copy.getRawSource()}) {
    SmallVector<Type *> fields;
    Type *type = typeAt(address);
    if (type && type->isAggregateType() && layout.getTypeAllocSize(type) == length &&
        addFields(type, layout, fields))
      return fields;
  }
  Align alignment = std::min(copy.getDestAlign().valueOrOne(), copy.getSourceAlign().valueOrOne());
  uint64_t unit = MinAlign(alignment.value(), length | 8);
  if (length / unit > kMaxPieces || isa<AllocaInst>(getUnderlyingObject(copy.getRawDest())) ||
      isa<AllocaInst>(getUnderlyingObject(copy.getRawSource())))
    return {};
  return SmallVector<Type *>(length / unit, IntegerType::get(copy.getContext(), unit * 8));
}

void split(MemCpyInst &copy, ConstantInt &length) {
  SmallVector<Type *> pieces = piecesOf(copy, length.getZExtValue());
  if (pieces.empty()) return;
  Emitter emit(copy);
  MDNode *mark = MDNode::get(copy.getContext(), ConstantAsMetadata::get(&length));
  SmallVector<std::pair<LoadInst *, uint64_t>> loads;
  uint64_t end = 0;
  for (Type *type : pieces) {
    loads.emplace_back(
        emit.CreateAlignedLoad(type, emit(copy.getRawSource()).offset(end),
                               commonAlignment(copy.getSourceAlign().valueOrOne(), end)),
        end);
    end += copy.getDataLayout().getTypeAllocSize(type);
  }
  for (auto [load, offset] : loads) {
    load->setMetadata(kCopied, mark);
    emit.CreateAlignedStore(load, emit(copy.getRawDest()).offset(offset),
                            commonAlignment(copy.getDestAlign().valueOrOne(), offset))
        ->setMetadata(kCopied, mark);
  }
  copy.eraseFromParent();
}

/// An object that starts as zeros gets a store for each number, or a loop over them, in place of
/// stores of bytes.
void splitClearing(MemSetInst &clearing) {
  auto *array = dyn_cast<AllocaInst>(clearing.getDest());
  const DataLayout &layout = clearing.getDataLayout();
  using namespace PatternMatch;
  if (!array || !array->isStaticAlloca() || clearing.isVolatile() ||
      !match(clearing.getValue(), m_Zero()) ||
      !match(clearing.getLength(),
             m_SpecificInt(layout.getTypeAllocSize(array->getAllocatedType()))))
    return;
  if (SmallVector<Type *> fields; addFields(array->getAllocatedType(), layout, fields)) {
    Emitter emit(clearing);
    uint64_t end = 0;
    for (Type *field : fields) {
      emit.CreateAlignedStore(Constant::getNullValue(field), emit(array).offset(end),
                              commonAlignment(array->getAlign(), end));
      end += layout.getTypeAllocSize(field);
    }
    clearing.eraseFromParent();
    return;
  }
  auto *type = dyn_cast<ArrayType>(array->getAllocatedType());
  if (!type || !isInt<32>(type->getNumElements()) || type->getElementType()->isAggregateType())
    return;
  Emitter emit(clearing);
  Term count = emit.i32(type->getNumElements());
  emit.loop(
      emit.i32(0), [&](Term at) { return at.compare(CmpInst::ICMP_SLT, count); },
      [&](Term at) {
        static_cast<Value *>(at)->setName("at");
        emit.CreateStore(Constant::getNullValue(type->getElementType()),
                         emit.CreateGEP(type->getElementType(), array, {at.resize(64, true)}));
        return emit(emit.CreateNSWAdd(at, emit.i32(1)));
      });
  clearing.eraseFromParent();
}

/// One end of a piece.
struct Access {
  explicit Access(Instruction &access)
      : base(GetPointerBaseWithConstantOffset(getLoadStorePointerOperand(&access), offset,
                                              access.getDataLayout())) {
    if (const MDNode *mark = access.getMetadata(kCopied))
      copied = mdconst::extract<ConstantInt>(mark->getOperand(0))->getZExtValue();
    if (isa<AllocaInst, Argument>(base) && !isPlainVariable(*base)) held = typeAt(base);
    // C cannot assign an array.
    if (held && held->isArrayTy() && !held->getArrayElementType()->isStructTy()) copied = 0;
  }

  int64_t offset = 0;
  Value *base;
  uint64_t copied = 0;
  Type *held = nullptr; ///< If `base` is a local object.
};

LoadInst *sourceOf(Instruction &instruction) {
  auto *store = dyn_cast<StoreInst>(&instruction);
  auto *load = store && store->isSimple() ? dyn_cast<LoadInst>(store->getValueOperand()) : nullptr;
  return load && load->isSimple() && load->getParent() == store->getParent() ? load : nullptr;
}

bool isStructVariable(const Value &object) {
  std::optional<SourceVariable> variable = asRestoredVariable(object);
  if (!variable) return typeAt(const_cast<Value *>(&object))->isStructTy();
  const DIType *type = plainTypeOf(variable->type);
  return isa_and_nonnull<DICompositeType>(type) && type->getTag() != dwarf::DW_TAG_array_type &&
         type->getTag() != dwarf::DW_TAG_enumeration_type;
}

bool hasOnlyNumbers(const Value &object) {
  std::optional<SourceVariable> variable = asRestoredVariable(object);
  if (!variable) {
    const auto *record = dyn_cast<StructType>(typeAt(const_cast<Value *>(&object)));
    return record &&
           none_of(record->elements(), [](Type *each) { return each->isAggregateType(); });
  }
  return isStructVariable(object) &&
         none_of(cast<DICompositeType>(plainTypeOf(variable->type))->getElements(),
                 [](const DINode *element) {
                   const auto *member = dyn_cast<DIDerivedType>(element);
                   return member &&
                          isa_and_nonnull<DICompositeType>(plainTypeOf(member->getBaseType()));
                 });
}

/// The lengths that a copy from `from` to `to` may have, if it is to be a struct's.
SmallVector<uint64_t> wholeLengths(const Access &to, const Access &from, const DataLayout &layout) {
  SmallVector<uint64_t> lengths;
  // The ends of a memcpy cannot overlap in part; nor can two objects.
  if ((!to.held && !to.copied) || (!from.held && !from.copied) ||
      (to.base == from.base && !(to.copied && from.copied)))
    return lengths;
  for (const Access *end : {&to, &from}) {
    if (end->copied) lengths.push_back(end->copied);
    if (end->held && end->offset == 0 && isStructVariable(*end->base))
      lengths.push_back(layout.getTypeAllocSize(end->held));
  }
  // `make_float3(v.x, v.y, v.z)` copies no part of a float4.
  for (const Access *end : {&to, &from})
    if (end->held && !end->copied && hasOnlyNumbers(*end->base))
      erase_if(lengths, [&](uint64_t each) { return each != layout.getTypeAllocSize(end->held); });
  return lengths;
}

/// Joins the pieces from `first` on, and returns the instruction after them.
Instruction *join(StoreInst &first) {
  const DataLayout &layout = first.getDataLayout();
  LoadInst &firstLoad = *sourceOf(first);
  const Access to(first), from(firstLoad);
  SmallVector<uint64_t> lengths = wholeLengths(to, from, layout);
  SmallVector<StoreInst *> pieces;
  Instruction *earliest = &firstLoad;
  int64_t length = 0;
  for (Instruction *next = &first; next && !is_contained(lengths, length);
       next = next->getNextNode()) {
    if (!next->mayHaveSideEffects()) continue;
    LoadInst *load = sourceOf(*next);
    if (!load) break;
    const Access pieceTo(*next), pieceFrom(*load);
    if (pieceTo.base != to.base || pieceTo.offset != to.offset + length ||
        pieceFrom.base != from.base || pieceFrom.offset != from.offset + length ||
        pieceTo.copied != to.copied || pieceFrom.copied != from.copied ||
        (!to.held && !from.held && !load->comesBefore(&first)))
      break;
    pieces.push_back(cast<StoreInst>(next));
    if (load->comesBefore(earliest)) earliest = load;
    length += static_cast<int64_t>(layout.getTypeStoreSize(load->getType()));
  }
  if (!is_contained(lengths, length)) return first.getNextNode();
  // The copy takes the place of the last piece, so nothing else may see or change its ends.
  for (Instruction *each = earliest; each != pieces.back(); each = each->getNextNode()) {
    bool isOwn = is_contained(pieces, each) ||
                 any_of(each->users(), [&](User *user) { return is_contained(pieces, user); });
    if (!isOwn &&
        (each->mayHaveSideEffects() || (each->mayReadFromMemory() && first.comesBefore(each))))
      return first.getNextNode();
  }
  Emitter emit(*pieces.back());
  emit.SetCurrentDebugLocation(first.getDebugLoc());
  Instruction *copy =
      emit.CreateMemCpy(first.getPointerOperand(), first.getAlign(), firstLoad.getPointerOperand(),
                        firstLoad.getAlign(), length);
  for (StoreInst *piece : pieces) {
    SmallVector<WeakTrackingVH> spent(piece->operand_values());
    piece->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(spent);
  }
  return copy->getNextNode();
}

/// Joins stores of all of a struct's fields that one expression of the source makes, and returns
/// the instruction after them.
Instruction *joinLiteral(StoreInst &first) {
  const DataLayout &layout = first.getDataLayout();
  const Access to(first);
  uint64_t length = to.copied, size = layout.getTypeStoreSize(first.getValueOperand()->getType());
  if (to.held && to.offset == 0 && isStructVariable(*to.base))
    length = layout.getTypeAllocSize(to.held);
  if (length < 2 * size || length > kMaxLiteralFields * size || length % size != 0 ||
      first.getAlign() < size)
    return first.getNextNode();
  SmallVector<Value *> arguments{first.getPointerOperand()};
  SmallVector<StoreInst *> pieces;
  for (Instruction *next = &first; pieces.size() < length / size; next = next->getNextNode()) {
    // Reads of other variables may come between the stores.
    if (auto *load = dyn_cast<LoadInst>(next);
        load && isRestoredVariable(*Access(*load).base) && Access(*load).base != to.base)
      continue;
    if (isa<GetElementPtrInst>(next)) continue;
    auto *store = dyn_cast<StoreInst>(next);
    Type *type = store ? store->getValueOperand()->getType() : nullptr;
    if (!store || !store->isSimple() || store->getDebugLoc() != first.getDebugLoc() ||
        type->isPointerTy() || type->getPrimitiveSizeInBits() != size * 8 ||
        Access(*store).base != to.base ||
        Access(*store).offset != to.offset + static_cast<int64_t>(pieces.size() * size))
      return first.getNextNode();
    pieces.push_back(store);
    arguments.push_back(store->getValueOperand());
  }
  Emitter emit(*pieces.back());
  CallInst *literal = callHelper(emit, kStructLiteral, emit.getVoidTy(), arguments, Effects::Any);
  literal->addParamAttr(0, Attribute::getWithAlignment(first.getContext(), first.getAlign()));
  for (StoreInst *piece : pieces) {
    Value *address = piece->getPointerOperand();
    piece->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(address);
  }
  return literal->getNextNode();
}

/// The copy that is the only other use of a temporary which `call` is given.
MemCpyInst *onlyCopyOf(Value *argument, const CallInst &call) {
  auto *temporary = dyn_cast<AllocaInst>(argument);
  if (!temporary || !temporary->hasNUses(2) || isRestoredVariable(*temporary) ||
      !findDVRDeclares(temporary).empty())
    return nullptr;
  for (User *user : temporary->users()) {
    auto *copy = dyn_cast<MemCpyInst>(user);
    if (!copy) continue;
    // The other end is printed as the temporary's type, and so needs its alignment.
    auto isAligned = [&](Value *end, MaybeAlign known) {
      return end == temporary || isRestoredVariable(*end) ||
             known.valueOrOne() >= temporary->getAlign();
    };
    if (isAligned(copy->getRawDest(), copy->getDestAlign()) &&
        isAligned(copy->getRawSource(), copy->getSourceAlign()) &&
        copy->getParent() == call.getParent() &&
        temporary->getAllocationSize(call.getDataLayout()) ==
            TypeSize::getFixed(cast<ConstantInt>(copy->getLength())->getZExtValue()))
      return copy;
  }
  return nullptr;
}

bool mayChange(const Instruction &instruction, const Value &object) {
  if (!instruction.mayWriteToMemory()) return false;
  const Value *target = getLoadStorePointerOperand(&instruction);
  if (const auto *copy = dyn_cast<MemCpyInst>(&instruction)) target = copy->getRawDest();
  if (isRestoredVariable(object))
    return target ? getUnderlyingObject(target) == &object
                  : any_of(instruction.operand_values(),
                           [&](const Value *each) { return getUnderlyingObject(each) == &object; });
  target = target ? getUnderlyingObject(target) : nullptr;
  return !isa_and_nonnull<AllocaInst>(target) || !isIdentifiedObject(&object) || target == &object;
}

void passDirectly(CallInst &call, Use &argument, MemCpyInst &copy) {
  const Value &object = *getUnderlyingObject(copy.getRawSource());
  if (copy.getRawDest() != argument || !copy.comesBefore(&call) ||
      any_of(make_range(std::next(copy.getIterator()), call.getIterator()),
             [&](const Instruction &each) { return mayChange(each, object); }))
    return;
  argument.set(copy.getRawSource());
  copy.eraseFromParent();
}

void returnDirectly(CallInst &call, Use &result, MemCpyInst &copy) {
  auto isInTheWay = [](const Instruction &each) {
    const auto *load = dyn_cast<LoadInst>(&each);
    return load ? !isRestoredVariable(*getUnderlyingObject(load->getPointerOperand()))
                : each.mayReadOrWriteMemory();
  };
  if (copy.getRawSource() != result || !call.comesBefore(&copy) ||
      any_of(make_range(std::next(call.getIterator()), copy.getIterator()), isInTheWay))
    return;
  call.moveBefore(&copy);
  result.set(copy.getRawDest());
  copy.eraseFromParent();
}

} // namespace

void splitCopies(Function &function) {
  for (MemCpyInst *copy : instructionsOf<MemCpyInst>(function))
    if (auto *length = dyn_cast<ConstantInt>(copy->getLength()); length && !copy->isVolatile())
      split(*copy, *length);
  for (MemSetInst *clearing : instructionsOf<MemSetInst>(function)) splitClearing(*clearing);
}

void joinCopies(Function &function) {
  for (BasicBlock &block : function)
    for (Instruction *next = &block.front(); next;)
      next = sourceOf(*next) ? join(*cast<StoreInst>(next)) : next->getNextNode();
  for (BasicBlock &block : function)
    for (Instruction *next = &block.front(); next;)
      next = isa<StoreInst>(next) ? joinLiteral(*cast<StoreInst>(next)) : next->getNextNode();
  for (CallInst *call : keptCallsIn(function)) {
    const Function &callee = *call->getCalledFunction();
    for (auto [parameter, argument] : zip(callee.args(), call->args())) {
      MemCpyInst *copy =
          parameter.hasPointeeInMemoryValueAttr() ? onlyCopyOf(argument, *call) : nullptr;
      if (copy)
        (&parameter == resultParameterOf(callee) ? returnDirectly : passDirectly)(*call, argument,
                                                                                  *copy);
    }
  }
}

} // namespace cuport::keep
