#include "translator/block/PlaceMemory.h"

#include "translator/block/Markers.h"
#include "translator/block/PassedValues.h"
#include "translator/block/PrivateRows.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// A cache line, so that vectors of an aligned array straddle none.
constexpr uint64_t kObjectAlignment = 64;

Value *addressOf(Instruction &access) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(access)) return access.getOperand(0);
  return getLoadStorePointerOperand(&access);
}

SmallVector<const Value *> objectsBehind(const Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects;
}

void describeAccesses(Function &kernel) {
  DenseMap<const Value *, unsigned> numbers;
  for (Instruction *access : instructionsOf<Instruction>(kernel)) {
    if (!addressOf(*access)) continue;
    SmallVector<const Value *> objects = objectsBehind(addressOf(*access));
    if (all_of(objects, [](const Value *each) {
          return isa<AllocaInst>(each) || isPointerInto(*each, kSharedSpace);
        }))
      setWorkerLocal(*access);
    if (all_of(objects, IsaPred<AllocaInst>))
      setObjectNumber(*access, 0);
    else if (objects.size() == 1 && isa<Argument, GlobalVariable>(objects.front()))
      setObjectNumber(*access,
                      numbers.try_emplace(objects.front(), numbers.size() + 1).first->second);
  }
}

uint64_t sizeOf(Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// Every access of `local`, if all are aligned and none could reach another variable instead.
std::optional<SmallVector<Instruction *>> exclusiveAccessesOf(AllocaInst &local) {
  SmallVector<Instruction *> accesses;
  SmallSetVector<Value *, 16> pointers;
  pointers.insert(&local);
  for (size_t i = 0; i < pointers.size(); ++i)
    for (Use &use : pointers[i]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
        pointers.insert(user);
      } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        if (std::min(getLoadStoreAlignment(user), local.getAlign()) < sizeOf(*user) ||
            objectsBehind(use).size() != 1)
          return std::nullopt;
        accesses.push_back(user);
      } else if (!isa<ICmpInst>(user)) {
        return std::nullopt;
      }
    }
  return accesses;
}

class Placer {
public:
  Placer(Function &kernel, WorkerMemory &memory)
      : kernel(kernel), memory(memory), layout(kernel.getDataLayout()) {}

  void placeParameter(Argument &record) {
    for (LoadInst *load : instructionsOf<LoadInst>(kernel)) {
      int64_t offset = 0;
      if (GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout) != &record ||
          offset < 0 || offset % static_cast<int64_t>(sizeOf(*load)) != 0 ||
          record.getParamAlign().valueOrOne() < sizeOf(*load))
        continue;
      Emitter emit(*load);
      replace(*load, mark(emit, Marker::ParameterField, load->getType(),
                          {emit.i32(record.getArgNo()), emit.i64(offset)}));
    }
    runStandardPasses(kernel, "dce");
    if (record.use_empty()) return;
    uint64_t offset =
        reserve(layout.getTypeAllocSize(record.getParamByValType()), record.getParamAlign());
    memory.copies.push_back({record.getArgNo(), offset});
    Emitter emit(start());
    moveTo(emit, record, workerMemory(emit).offset(offset));
  }

  void placeShared(GlobalVariable &variable) {
    Emitter emit(start());
    moveTo(emit, variable,
           workerMemory(emit).offset(
               reserve(layout.getTypeAllocSize(variable.getValueType()), variable.getAlign())));
  }

  void placeDynamicShared(Argument &parameter) {
    Emitter emit(start());
    moveTo(emit, parameter, mark(emit, Marker::DynamicShared, emit.getPtrTy(kGlobalSpace)));
  }

  /// The variables of one gang lie together, or they would all fall into the same sets of a cache.
  void placePrivate(ArrayRef<AllocaInst *> locals, bool keepsGangsApart, bool interleaves) {
    SmallVector<uint64_t> offsets;
    uint64_t gangBytes = 0;
    Align alignment(kObjectAlignment);
    for (const AllocaInst *local : locals) {
      alignment = std::max(alignment, local->getAlign());
      offsets.push_back(alignTo(gangBytes, alignment));
      gangBytes = offsets.back() + bytesOf(*local) * kWarpSize;
    }
    gangBytes = alignTo(gangBytes, alignment);
    uint64_t first = reserve(gangBytes * (keepsGangsApart ? kMaxGangs : 1), alignment);
    memory.hasReusedArrays = !keepsGangsApart && !locals.empty();
    for (auto [local, offset] : zip(locals, offsets)) {
      Emitter emit(start());
      Term base = workerMemory(emit).offset(first + offset);
      if (keepsGangsApart)
        base =
            base.offset(emit(mark(emit, Marker::Gang, emit.getInt32Ty())).resize(64) * gangBytes);
      auto accesses = interleaves ? exclusiveAccessesOf(*local) : std::nullopt;
      if (accesses) interleave(*accesses, base);
      moveTo(emit, *local, accesses ? base : base.offset(laneOf(emit) * bytesOf(*local)));
      local->eraseFromParent();
    }
  }

private:
  uint64_t bytesOf(const AllocaInst &local) const {
    return alignTo(local.getAllocationSize(layout).value_or(TypeSize::getZero()), local.getAlign());
  }
  Instruction &start() { return kernel.getEntryBlock().front(); }
  static Term workerMemory(Emitter &emit) {
    return emit(mark(emit, Marker::WorkerMemory, emit.getPtrTy(kGlobalSpace)));
  }
  static Term laneOf(Emitter &emit) {
    return emit.intrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, emit.getInt32Ty()).resize(64);
  }

  uint64_t reserve(uint64_t bytes, MaybeAlign alignment) {
    uint64_t offset =
        alignTo(memory.bytes, std::max(kObjectAlignment, alignment.valueOrOne().value()));
    memory.bytes = offset + bytes;
    return offset;
  }

  void moveTo(Emitter &emit, Value &object, Value *address) {
    object.replaceUsesWithIf(emit.CreatePointerBitCastOrAddrSpaceCast(address, object.getType()),
                             [&](Use &use) {
                               auto *user = dyn_cast<Instruction>(use.getUser());
                               return user && user->getFunction() == &kernel;
                             });
  }

  /// Unit `k` of lane `l` goes to place `32 * k + l`.
  static void interleave(ArrayRef<Instruction *> accesses, Value *base) {
    uint64_t unit = 1;
    for (Instruction *access : accesses) unit = std::max(unit, sizeOf(*access));
    for (Instruction *access : accesses) {
      Emitter emit(*access);
      setInterleaved(*access);
      APInt fixed(64, 0);
      bool isFixed = isa<AllocaInst>(addressOf(*access)->stripAndAccumulateConstantOffsets(
          access->getDataLayout(), fixed, true));
      Term offset = isFixed ? emit.i64(fixed.getZExtValue())
                            : emit(addressOf(*access)).asInteger() - emit(base).asInteger();
      Term spread = sizeOf(*access) == unit
                        ? offset * kWarpSize
                        : (offset & ~(unit - 1)) * kWarpSize + (offset & (unit - 1));
      access->setOperand(isa<StoreInst>(access) ? 1 : 0,
                         emit(base).offset(spread).offset(laneOf(emit) * unit));
    }
  }

  Function &kernel;
  WorkerMemory &memory;
  const DataLayout &layout;
};

} // namespace

void placeMemory(Function &kernel, bool keepsGangsApart, bool interleaves, WorkerMemory &memory) {
  expandConstantExpressions(kernel);
  describeAccesses(kernel);
  Placer placer(kernel, memory);
  for (Argument &parameter : kernel.args()) {
    if (parameter.hasByValAttr()) placer.placeParameter(parameter);
    if (isPointerInto(parameter, kSharedSpace)) placer.placeDynamicShared(parameter);
  }
  memory.sharedStart = memory.bytes = alignTo(memory.bytes, sizeof(uint64_t));
  for (GlobalVariable *variable : factsOf(kernel).sharedVariables) placer.placeShared(*variable);
  memory.sharedEnd = memory.bytes = alignTo(memory.bytes, sizeof(uint64_t));
  placer.placePrivate(instructionsOf<AllocaInst>(kernel), keepsGangsApart, interleaves);
  memory.bytes = alignTo(memory.bytes, kObjectAlignment);
}

} // namespace cuport::block
