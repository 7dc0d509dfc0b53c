#include "translator/lower/services/LowerDeviceServices.h"

#include "translator/lower/builder/Refusals.h"
#include "translator/lower/services/StatusRecords.h"
#include "translator/support/SourceInfo.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

/// CUDA's limit; the conversions past it are printed as they stand.
constexpr unsigned kMaxPrintArguments = 32;

/// Takes the stored value where it can, so that literals are seen to be literals.
Value *readArgument(Emitter &emit, AllocaInst &packed, unsigned index) {
  auto *fields = cast<StructType>(packed.getAllocatedType());
  const DataLayout &layout = packed.getDataLayout();
  auto wanted = static_cast<int64_t>(layout.getStructLayout(fields)->getElementOffset(index));
  for (Instruction *earlier = emit.GetInsertPoint()->getPrevNode();
       isa_and_nonnull<StoreInst, GetElementPtrInst, LoadInst>(earlier);
       earlier = earlier->getPrevNode()) {
    auto *store = dyn_cast<StoreInst>(earlier);
    if (!store) continue;
    int64_t offset = 0;
    if (GetPointerBaseWithConstantOffset(store->getPointerOperand(), offset, layout) != &packed)
      break;
    if (offset == wanted && store->getValueOperand()->getType() == fields->getElementType(index))
      return store->getValueOperand();
  }
  return emit.CreateLoad(fields->getElementType(index),
                         emit.CreateStructGEP(fields, &packed, index));
}

/// Clang passes printf's arguments in a struct of their own, or passes null.
void lowerPrintf(CallInst &call) {
  Value *packed = call.getArgOperand(1)->stripPointerCasts();
  auto *local = dyn_cast<AllocaInst>(packed);
  auto *fields = local ? dyn_cast<StructType>(local->getAllocatedType()) : nullptr;
  auto isScalar = [](Type *type) {
    return type->isPointerTy() ||
           (!type->isAggregateType() && type->getPrimitiveSizeInBits() <= 64);
  };
  if (!isa<ConstantPointerNull>(packed) && !(fields && all_of(fields->elements(), isScalar)))
    return refuse(call, "the types of these printf arguments are unknown",
                  "call printf with numbers and pointers, rather than vprintf");

  Emitter emit(call);
  SmallVector<Value *> arguments;
  for (unsigned index = 0; fields && index < std::min(fields->getNumElements(), kMaxPrintArguments);
       ++index)
    arguments.push_back(readArgument(emit, *local, index));
  Value *format = call.getArgOperand(0);
  Term isValid = emit(emit.CreateIsNotNull(format));
  emit.ifThen(isValid, [&] { emitPrint(emit, format, arguments); });
  replace(call, isValid.choose(emit.i32(arguments.size()), emit.i32(-1)));
}

void lowerFailedAssert(CallInst &call) {
  Emitter emit(call);
  SmallVector<Value *> arguments{call.getArgOperand(1), call.getArgOperand(2),
                                 call.getArgOperand(3)};
  for (Intrinsic::ID index :
       {Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
        Intrinsic::nvvm_read_ptx_sreg_ctaid_z, Intrinsic::nvvm_read_ptx_sreg_tid_x,
        Intrinsic::nvvm_read_ptx_sreg_tid_y, Intrinsic::nvvm_read_ptx_sreg_tid_z})
    arguments.push_back(emit.intrinsic(index, emit.getInt32Ty()));
  arguments.push_back(call.getArgOperand(0));
  emitAssertion(emit, arguments);
  emitFailure(emit, KernelError::Assert);
  replace(call);
}

void lowerTrap(CallInst &call) {
  Emitter emit(call);
  emitFailure(emit, KernelError::LaunchFailure);
  replace(call);
}

std::vector<CallInst *> callsOfUndefined(Module &module, StringRef name) {
  Function *function = module.getFunction(name);
  return callsOf(function && function->isDeclaration() ? function : nullptr);
}

} // namespace

std::vector<CallInst *> failedAssertsOf(Module &module) {
  std::vector<CallInst *> calls;
  for (Function &function : module)
    if (function.getName().contains("__assert_fail") && isLibraryFunction(function))
      append_range(calls, callsOf(&function));
  return calls;
}

void lowerDeviceServices(Module &module, PassContext & /*context*/) {
  // Inside the function that they call, their strings are no longer literals.
  for (CallInst *call : failedAssertsOf(module)) lowerFailedAssert(*call);
  for (CallInst *call : callsOfUndefined(module, "vprintf")) lowerPrintf(*call);
  for (StringRef name : {"__assertfail", "__assert_fail"})
    for (CallInst *call : callsOfUndefined(module, name)) lowerFailedAssert(*call);
  for (StringRef name :
       {"llvm.trap", "llvm.debugtrap", "abort", "__cxa_pure_virtual", "__cxa_deleted_virtual"})
    for (CallInst *call : callsOfUndefined(module, name)) lowerTrap(*call);
  // lowerDeviceLaunches has taken those that it can follow.
  for (StringRef name : {"cudaLaunchDevice", "cudaLaunchDeviceV2", "cudaGetParameterBuffer",
                         "cudaGetParameterBufferV2", "__cudaPushCallConfiguration"})
    for (CallInst *call : callsOfUndefined(module, name))
      refuse(*call, "kernel launches from device code must name a kernel that the program defines",
             "launch the inner kernel by its name, or from the host");
}

} // namespace cuport
