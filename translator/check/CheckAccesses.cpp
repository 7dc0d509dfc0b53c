#include "translator/check/CheckAccesses.h"

#include "runtime/image/CheckAbi.h"
#include "translator/lower/Symbols.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/lower/pointers/PointsTo.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuport {
namespace {

using Hidden = image::HiddenParameter::Kind;
using Region = PointsTo::Region;

struct Access {
  Instruction *instruction = nullptr;
  Value *pointer = nullptr;
  Type *type = nullptr;
  StringRef action;
  PointsTo::Object object; ///< Without a value for global memory.
};

std::optional<Access> accessOf(Instruction &instruction) {
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    return Access{load, load->getPointerOperand(), load->getType(), "read"};
  if (auto *store = dyn_cast<StoreInst>(&instruction))
    return Access{store, store->getPointerOperand(), store->getValueOperand()->getType(), "write"};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return Access{&instruction, instruction.getOperand(0), instruction.getOperand(1)->getType(),
                  "atomic update"};
  return std::nullopt;
}

bool isStatusBuffer(const Value *object) {
  const auto *argument = dyn_cast<Argument>(object);
  const auto hidden = argument ? asHiddenParameter(*argument) : std::nullopt;
  return hidden && hidden->kind == Hidden::Status;
}

/// Leaves out those that may be to several shared or local variables, or to one and global memory.
std::vector<Access> accessesOf(Function &kernel) {
  const PointsTo pointsTo(kernel);
  std::vector<Access> accesses;
  for (Instruction *instruction : instructionsOf<Instruction>(kernel)) {
    std::optional<Access> access = accessOf(*instruction);
    if (!access || isStatusBuffer(getUnderlyingObject(access->pointer, 0))) continue;
    ObjectSet objects = pointsTo.of(access->pointer);
    objects.reset(PointsTo::kNumber);
    if (objects.count() > 1) continue;
    if (objects.any()) access->object = pointsTo.object(objects.find_first());
    accesses.push_back(*access);
  }
  return accesses;
}

/// The pointer that the address was computed from, if that is known wherever the access runs.
Value *baseOf(Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects.size() == 1 && isa<Argument>(objects[0]) ? const_cast<Value *>(objects[0])
                                                          : getUnderlyingObject(pointer, 0);
}

Term addressOf(Emitter &emit, Value *pointer) {
  return emit(emit.CreateAddrSpaceCast(pointer, emit.getPtrTy())).asInteger();
}

/// Summing the indices keeps the variable's address out of integers, where that is possible.
Term offsetIn(Emitter &emit, Value *pointer, Value *object) {
  if (getUnderlyingObject(pointer, 0) == object) {
    Term offset = emit.i64(0);
    Value *step = pointer->stripPointerCasts();
    for (; isa<GEPOperator>(step); step = cast<User>(step)->getOperand(0)->stripPointerCasts())
      offset = offset + emit(emitGEPOffset(&emit, emit.module().getDataLayout(), cast<User>(step),
                                           /*NoAssumptions=*/true))
                            .resize(64, true);
    if (step == object) return offset;
  }
  return addressOf(emit, pointer) - addressOf(emit, object);
}

std::string nameOf(const PointsTo::Object &object) {
  if (object.region == Region::Global) return "";
  if (object.region == Region::DynamicShared) return "dynamic shared memory";
  const auto *variable = dyn_cast<GlobalVariable>(object.value);
  const DIGlobalVariable *source = variable ? debugInfoOf(*variable) : nullptr;
  const StringRef name = source ? source->getName() : object.value->getName().split('.').first;
  return ((variable ? "shared variable '" : "local variable '") + name + "'").str();
}

Term packedIndex(Emitter &emit, Intrinsic::ID x, Intrinsic::ID y, Intrinsic::ID z) {
  const auto read = [&](Intrinsic::ID id) {
    return emit.intrinsic(id, emit.getInt32Ty()).resize(64);
  };
  return read(x) | read(y) << 32 | read(z) << 48;
}

class Checker {
public:
  explicit Checker(Module &module) : module(module), symbolIndex(symbolsOf(module).size()) {}

  void check(Function *kernel) {
    // Adding a parameter replaces the others, so it comes before anything refers to them.
    hiddenParameter(kernel, {Hidden::Symbol, symbolIndex, "check"});
    if (any_of(kernel->args(), [](Argument &each) { return isPointerInto(each, kSharedSpace); }))
      sharedBytes = hiddenParameter(kernel, {Hidden::DynamicSharedBytes, 0, "sharedBytes"});
    table = hiddenParameter(kernel, {Hidden::Symbol, symbolIndex, "check"});
    for (const Access &access : accessesOf(*kernel)) guard(access);
  }

  void defineSymbol() {
    text.resize(alignTo(text.size(), sizeof(image::CheckedRange)));
    LLVMContext &context = module.getContext();
    Constant *value =
        ConstantStruct::getAnon({ConstantDataArray::getString(context, text, /*AddNull=*/false),
                                 ConstantAggregateZero::get(ArrayType::get(
                                     Type::getInt8Ty(context), image::kMaxCheckedAllocations *
                                                                   sizeof(image::CheckedRange)))});
    new GlobalVariable(module, value->getType(), false, GlobalValue::ExternalLinkage, value,
                       StringRef(image::kCheckSymbol), nullptr, GlobalValue::NotThreadLocal,
                       kGlobalSpace);
  }

private:
  Term sizeOf(Emitter &emit, const PointsTo::Object &object) const {
    const DataLayout &layout = module.getDataLayout();
    if (object.region == Region::DynamicShared) return emit(sharedBytes).resize(64);
    if (const auto *local = dyn_cast<AllocaInst>(object.value))
      return emit.i64(*local->getAllocationSize(layout));
    if (const auto *argument = dyn_cast<Argument>(object.value))
      return emit.i64(argument->getPassPointeeByValueCopySize(layout));
    return emit.i64(layout.getTypeAllocSize(cast<GlobalVariable>(object.value)->getValueType()));
  }

  uint32_t siteOf(const Access &access) {
    const std::string site = positionOf(*access.instruction).text() + ": " + access.action.str() +
                             '\0' + nameOf(access.object) + '\0';
    const auto [entry, isNew] = sites.try_emplace(site, text.size());
    if (isNew) text += site;
    return entry->second;
  }

  void guard(const Access &access) {
    Emitter emit(*access.instruction);
    const bool isGlobal = access.object.region == Region::Global;
    const Term bytes = emit.i64(module.getDataLayout().getTypeStoreSize(access.type));
    const Term address = isGlobal ? addressOf(emit, access.pointer)
                                  : offsetIn(emit, access.pointer, access.object.value);
    const Term base =
        isGlobal ? addressOf(emit, baseOf(access.pointer)) : sizeOf(emit, access.object);
    const Term isBad =
        isGlobal ? emit(callHelper(emit, "is_allocated", emit.getInt32Ty(),
                                   {table, base, address, bytes}, Effects::ReadsMemory)) == 0
                 : (bytes > base) | (address > base - bytes);
    if (static_cast<Value *>(isBad) == emit.getFalse()) return;

    Instruction *end = SplitBlockAndInsertIfThen(isBad, access.instruction, /*Unreachable=*/true);
    emit.moveTo(*end);
    using namespace Intrinsic;
    emit.service("report_access", emit.getVoidTy(),
                 {table, emit.i32(siteOf(access)), bytes, address, base,
                  packedIndex(emit, nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_y,
                              nvvm_read_ptx_sreg_tid_z),
                  packedIndex(emit, nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y,
                              nvvm_read_ptx_sreg_ctaid_z)});
    emit.CreateRetVoid();
    end->eraseFromParent();
  }

  Module &module;
  uint32_t symbolIndex;
  Value *table = nullptr;
  Value *sharedBytes = nullptr;
  std::string text = std::string(sizeof(image::CheckHeader), '\0');
  StringMap<uint32_t> sites;
};

} // namespace

void checkAccesses(Module &module, PassContext &context) {
  if (!context.options.checkMemory) return;
  SmallVector<Constant *> variables;
  for (GlobalVariable &variable : module.globals()) variables.push_back(&variable);
  convertUsersOfConstantsToInstructions(variables);
  Checker checker(module);
  for (Function *kernel : kernelsOf(module)) checker.check(kernel);
  checker.defineSymbol();
}

} // namespace cuport
