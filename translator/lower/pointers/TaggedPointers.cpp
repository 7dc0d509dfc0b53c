#include "translator/lower/pointers/TaggedPointers.h"

#include "runtime/image/DeviceAbi.h"
#include "translator/lower/pointers/SharedWindow.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Diagnostics.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

using Region = PointsTo::Region;

/// Code that tests an address for alignment may go on to access 16 bytes at once.
constexpr uint64_t kArenaAlignment = 16;

/// The two shared regions lie close together, so that 32 bits tell all shared addresses apart.
uint64_t tagOf(Region region) {
  switch (region) {
  case Region::Global: return 0;
  case Region::StaticShared: return image::kTaggedPointerBase + 0x1'0000'0000;
  case Region::DynamicShared: return image::kTaggedPointerBase + 0x1'0100'0000;
  case Region::Private: return image::kTaggedPointerBase + 0x2'0000'0000;
  }
  internalError("unknown region");
}

uint64_t sizeOf(const Value &object, const DataLayout &layout) {
  if (const auto *variable = dyn_cast<GlobalVariable>(&object))
    return layout.getTypeAllocSize(variable->getValueType());
  if (const auto *local = dyn_cast<AllocaInst>(&object))
    if (std::optional<TypeSize> size = local->getAllocationSize(layout)) return *size;
  internalError("the address of an object of unknown size escapes");
}

} // namespace

Use *addressOf(Instruction &instruction) {
  if (isa<StoreInst>(instruction)) return &instruction.getOperandUse(1);
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) ||
      isNativeSharedAddress(instruction))
    return &instruction.getOperandUse(0);
  return nullptr;
}

TaggedPointers::TaggedPointers(Function &kernel, const PointsTo &pointsTo,
                               const ObjectSet &escaping)
    : kernel(kernel), pointsTo(pointsTo) {
  for (Region region : regionsOf(escaping))
    if (region != Region::Global) layOut(region, escaping & pointsTo.allIn(region));
}

SmallVector<Region> TaggedPointers::regionsOf(const ObjectSet &targets) const {
  SmallVector<Region> byTag;
  for (Region region :
       {Region::Global, Region::StaticShared, Region::DynamicShared, Region::Private})
    if (targets.anyCommon(pointsTo.allIn(region))) byTag.push_back(region);
  return byTag;
}

void TaggedPointers::layOut(Region region, const ObjectSet &members) {
  Arena &arena = arenas[static_cast<unsigned>(region)];
  const DataLayout &layout = kernel.getDataLayout();
  Align alignment(kArenaAlignment);
  if (members.count() == 1) {
    arena.base = pointsTo.object(members.find_first()).value;
    alignment = std::max(alignment, arena.base->getPointerAlignment(layout));
    if (auto *local = dyn_cast<AllocaInst>(arena.base)) {
      local->setAlignment(alignment);
      local->moveBefore(&kernel.getEntryBlock().front());
    }
    if (auto *variable = dyn_cast<GlobalVariable>(arena.base)) variable->setAlignment(alignment);
    return;
  }

  uint64_t size = 0;
  for (unsigned number : members.set_bits()) {
    Value *object = pointsTo.object(number).value;
    alignment = std::max(alignment, object->getPointerAlignment(layout));
    size = alignTo(size, object->getPointerAlignment(layout));
    arena.members.push_back({object, size});
    size += sizeOf(*object, layout);
  }
  Type *bytes = ArrayType::get(Type::getInt8Ty(kernel.getContext()), size);
  if (region == Region::Private) {
    arena.base = new AllocaInst(bytes, kPrivateSpace, nullptr, alignment, "privateArena",
                                kernel.getEntryBlock().begin());
    return;
  }
  auto *variable = new GlobalVariable(
      *kernel.getParent(), bytes, false, GlobalValue::InternalLinkage, UndefValue::get(bytes),
      "sharedArena", nullptr, GlobalValue::NotThreadLocal, kSharedSpace);
  variable->setAlignment(alignment);
  arena.base = variable;
}

Term TaggedPointers::toInteger(Emitter &emit, Value *pointer, const ObjectSet &targets) const {
  Region region = regionsOf(targets).front();
  Term tag = emit.i64(tagOf(region));
  if (pointer == baseOf(region)) return tag;
  for (const Member &member : arenas[static_cast<unsigned>(region)].members)
    if (pointer == member.object) return tag + member.offset;
  // The builder would fold the cast of a variable into a constant expression.
  Value *base = emit.Insert(new PtrToIntInst(baseOf(region), emit.getInt64Ty()));
  return emit(pointer).as(emit.getInt64Ty()) - base + tag;
}

Value *TaggedPointers::repeatIn(ArrayRef<Region> regions, Emitter &emit, Instruction &access,
                                Term address) const {
  if (regions.size() == 1) {
    Value *pointer = nullptr;
    if (Region region = regions.front(); region == Region::Global)
      pointer = address.as(emit.getPtrTy(kGlobalSpace));
    else
      pointer = emit(baseOf(region)).offset(address - tagOf(region));
    Instruction *copy = emit.Insert(access.clone());
    addressOf(*copy)->set(pointer);
    return copy;
  }

  Term isInFirst = address < tagOf(regions[1]);
  BasicBlock *head = emit.GetInsertBlock();
  BasicBlock *join = emit.splitBlock("space.end");
  BasicBlock *others = emit.splitBlock("space.else");
  BasicBlock *first = emit.splitBlock("space.then");
  first->getTerminator()->setSuccessor(0, join);
  emit.CreateCondBr(isInFirst, first, others);
  head->getTerminator()->eraseFromParent();

  emit.moveTo(first->front());
  Value *fromFirst = repeatIn(regions.take_front(), emit, access, address);
  emit.moveTo(others->front());
  Value *fromOthers = repeatIn(regions.drop_front(), emit, access, address);
  others = emit.GetInsertBlock();
  emit.moveTo(join->front());
  if (access.getType()->isVoidTy()) return nullptr;
  PHINode *result = emit.CreatePHI(access.getType(), 2);
  result->addIncoming(fromFirst, first);
  result->addIncoming(fromOthers, others);
  return result;
}

void TaggedPointers::dispatch(Instruction &access, const ObjectSet &targets) const {
  Emitter emit(access);
  auto *pointer = cast<Instruction>(addressOf(access)->get());
  replace(access, repeatIn(regionsOf(targets), emit, access, emit(pointer->getOperand(0))));
  pointer->eraseFromParent();
}

void TaggedPointers::moveObjects() {
  for (const Arena &arena : arenas)
    for (const Member &member : arena.members) {
      LLVMContext &context = kernel.getContext();
      auto *local = dyn_cast<Instruction>(member.object);
      BasicBlock::iterator start = kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
      Instruction *place = GetElementPtrInst::CreateInBounds(
          Type::getInt8Ty(context), arena.base,
          ConstantInt::get(Type::getInt64Ty(context), member.offset), "", start);
      if (local) {
        replace(*local, place);
        continue;
      }
      place->setName(member.object->getName());
      member.object->replaceUsesWithIf(place, [&](Use &use) {
        auto *user = dyn_cast<Instruction>(use.getUser());
        return user && user->getFunction() == &kernel;
      });
    }
}

} // namespace cuport
