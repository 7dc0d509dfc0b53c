#include "translator/lower/services/LowerDeviceLaunches.h"

#include "runtime/image/LaunchAbi.h"
#include "translator/lower/builder/ThreadVariables.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

using image::LaunchQueue;
using image::LaunchRecord;

constexpr uint32_t kInvalidConfiguration = 9; ///< As a cudaError_t.
constexpr uint32_t kMaxGridSize[] = {0x7FFFFFFF, 0xFFFF, 0xFFFF};
constexpr uint32_t kMaxBlockSize[] = {kMaxBlockThreads, kMaxBlockThreads, 64};

/// The call of `push` that belongs to `launch`. Clang launches where that has returned zero.
CallInst *configurationOf(CallInst &launch, const Function *push) {
  const DominatorTree tree(*launch.getFunction());
  for (auto *node = tree.getNode(launch.getParent()); node && node->getIDom();
       node = node->getIDom()) {
    auto *branch = dyn_cast<BranchInst>(node->getIDom()->getBlock()->getTerminator());
    if (!branch || !branch->isConditional() || branch->getSuccessor(1) != node->getBlock())
      continue;
    auto *test = dyn_cast<ICmpInst>(branch->getCondition());
    auto *call = test ? dyn_cast<CallInst>(test->getOperand(0)) : nullptr;
    if (call && call->getCalledFunction() == push) return call;
  }
  return nullptr;
}

class LaunchLowering {
public:
  explicit LaunchLowering(Module &module) : module(module) {}

  void lowerLaunch(CallInst &launch, CallInst &configuration) {
    const Function &kernel = *launch.getCalledFunction();
    Emitter emit(configuration);
    SmallVector<Term> sizes; // The grid's, and then the block's.
    for (unsigned index = 0; index < 6; ++index)
      sizes.push_back(emit(configuration.getArgOperand(index / 3))
                          .offset(4 * (index % 3))
                          .load(emit.getInt32Ty()));
    Term isValid = sizes[3] * sizes[4] * sizes[5] <= maxThreadsOf(kernel);
    for (unsigned axis = 0; axis < 3; ++axis)
      isValid = isValid & (sizes[axis] - 1 < kMaxGridSize[axis]) &
                (sizes[3 + axis] - 1 < kMaxBlockSize[axis]);

    emit.moveTo(launch);
    emit.ifThen(~isValid, [&] { emit(lastError()).store(emit.i32(kInvalidConfiguration)); });
    emit.ifThen(isValid, [&] {
      append(emit, image::launchIdOf(kernel.getName()), configuration.getArgOperand(3), launch, 0,
             [&](Term record) {
               record.offset(offsetof(LaunchRecord, sharedBytes))
                   .store(configuration.getArgOperand(2));
               for (auto [index, size] : enumerate(sizes))
                 record.offset(offsetof(LaunchRecord, grid) + 4 * index).store(size);
             });
    });
    replace(launch);
    replace(configuration, emit.i32(0));
  }

  void lowerTransfer(CallInst &call, uint64_t work) {
    Emitter emit(call);
    append(emit, work, call.getArgOperand(0), call, 1, [](Term) {});
    replace(call);
  }

  Constant *lastError() {
    if (errorVariable) return errorVariable;
    errorVariable =
        createThreadVariable(module, Type::getInt32Ty(module.getContext()), "lastError");
    for (Function *kernel : kernelsOf(module)) {
      Emitter emit(*kernel->front().getFirstNonPHIOrDbgOrAlloca());
      emit(errorVariable).store(emit.i32(0));
    }
    return errorVariable;
  }

private:
  Term queueField(Emitter &emit, size_t offset) {
    Type *type = ArrayType::get(emit.getInt64Ty(), sizeof(LaunchQueue) / sizeof(uint64_t));
    if (!queue)
      queue = new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage,
                                 Constant::getNullValue(type), StringRef(image::kLaunchSymbol),
                                 nullptr, GlobalValue::NotThreadLocal, kGlobalSpace,
                                 /*isExternallyInitialized=*/true);
    return emit(emit.CreateAddrSpaceCast(queue, emit.getPtrTy())).offset(offset);
  }

  /// Leaves a record with the arguments of `call` from `first` on; `finish` sets its other fields.
  void append(Emitter &emit, uint64_t work, Value *stream, CallInst &call, unsigned first,
              function_ref<void(Term)> finish) {
    const auto bytesOf = [&](unsigned index) -> uint64_t {
      Type *aggregate = call.getParamByValType(index);
      return module.getDataLayout().getTypeAllocSize(
          aggregate ? aggregate : call.getArgOperand(index)->getType());
    };
    SmallVector<uint64_t> offsets{sizeof(LaunchRecord)};
    for (unsigned index = first; index < call.arg_size(); ++index)
      offsets.push_back(offsets.back() + alignTo(bytesOf(index), image::kArgumentStep));
    const uint64_t bytes = offsets.back();

    Term start =
        emit(emit.CreateAtomicRMW(AtomicRMWInst::Add, queueField(emit, offsetof(LaunchQueue, used)),
                                  emit.i32(bytes), {}, AtomicOrdering::Monotonic))
            .resize(64);
    Term fits =
        start + bytes <=
        queueField(emit, offsetof(LaunchQueue, capacity)).load(emit.getInt32Ty()).resize(64);
    emit.ifThen(~fits,
                [&] { queueField(emit, offsetof(LaunchQueue, hasOverflowed)).store(emit.i64(1)); });
    emit.ifThen(fits, [&] {
      Term record =
          queueField(emit, offsetof(LaunchQueue, records)).load(emit.getPtrTy()).offset(start);
      record.offset(offsetof(LaunchRecord, bytes)).store(emit.i64(bytes));
      record.offset(offsetof(LaunchRecord, work)).store(emit.i64(work));
      record.offset(offsetof(LaunchRecord, stream)).store(emit(stream).asInteger());
      finish(record);
      for (unsigned index = first; index < call.arg_size(); ++index) {
        Term place = record.offset(offsets[index - first]),
             argument = emit(call.getArgOperand(index));
        const Align alignment(image::kArgumentStep);
        if (call.isByValArgument(index))
          emit.CreateMemCpy(place, alignment, argument, call.getParamAlign(index), bytesOf(index));
        else
          emit.CreateAlignedStore(argument.bits() == 1 ? argument.resize(8) : argument, place,
                                  alignment);
      }
    });
  }

  Module &module;
  GlobalVariable *queue = nullptr;
  Constant *errorVariable = nullptr;
};

} // namespace

void lowerDeviceLaunches(Module &module, PassContext & /*context*/) {
  LaunchLowering lowering(module);
  if (const Function *push = module.getFunction("__cudaPushCallConfiguration"))
    for (Function *kernel : kernelsOf(module))
      for (CallInst *launch : callsOf(kernel))
        if (CallInst *configuration = configurationOf(*launch, push))
          lowering.lowerLaunch(*launch, *configuration);
  for (CallInst *call : callsOf(module.getFunction("__cuport_enqueue_copy")))
    lowering.lowerTransfer(*call, image::kCopyWork);
  for (CallInst *call : callsOf(module.getFunction("__cuport_enqueue_fill")))
    lowering.lowerTransfer(*call, image::kFillWork);
  for (CallInst *call : callsOf(module.getFunction("__cuport_last_error"))) {
    call->replaceAllUsesWith(lowering.lastError());
    call->eraseFromParent();
  }
}

} // namespace cuport
