#include "translator/lower/types/LowerWideAndSmallTypes.h"

#include "translator/lower/PromoteLocals.h"
#include "translator/lower/types/Expansions.h"
#include "translator/lower/types/ValueSplitter.h"
#include "translator/support/KeptSource.h"
#include "translator/support/StandardPasses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuport {
namespace {

bool uses(const Instruction &instruction, function_ref<bool(Type *)> isWanted) {
  return isWanted(instruction.getType()) || any_of(instruction.operands(), [&](Value *operand) {
           return isWanted(operand->getType());
         });
}

bool isUnusual(Type *type) { return type->is16bitFPTy() || isOddInteger(type); }

/// Returns whether anything changed. An expansion may hold more to expand.
bool expandOperations(Function &function) {
  bool hasChanged = false;
  for (Instruction *instruction : instructionsOf<Instruction>(function)) {
    Emitter emit(*instruction);
    for (auto expand : {expandIntegerOperation, expandFloatOperation, expandAtomic})
      if (Value *replacement = expand(emit, *instruction)) {
        replace(*instruction, replacement);
        hasChanged = true;
        break;
      }
  }
  if (hasChanged) expandOperations(function);
  return hasChanged;
}

/// Unlike SROA, these passes make no new types.
void tidy(Function &function) {
  runStandardPasses(function, "mem2reg,instsimplify,adce");
  zeroUndefined(function);
}

void reportTypes(Function &kernel, Diagnostics &diagnostics) {
  auto isTooPrecise = [](Type *type) {
    return type->isFPOrFPVectorTy() && type->getScalarSizeInBits() > 64;
  };
  auto isTooWide = [](Type *type) {
    return type->isVectorTy() || type->getScalarSizeInBits() > 64;
  };
  for (Instruction &instruction : instructions(kernel)) {
    if (uses(instruction, isTooPrecise))
      diagnostics.error(instruction, "128-bit floating point has no translation to OpenCL",
                        "use double");
    else if (instruction.isAtomic() && uses(instruction, isTooWide))
      diagnostics.error(instruction, "atomics on more than 64 bits have no translation to OpenCL",
                        "guard the value with a lock");
  }
}

void reportIntrinsics(Function &kernel, Diagnostics &diagnostics) {
  for (IntrinsicInst *call : instructionsOf<IntrinsicInst>(kernel)) {
    StringRef name = Intrinsic::getBaseName(call->getIntrinsicID());
    if (!isCanonical(call->getIntrinsicID()) && !name.starts_with("llvm.nvvm.") &&
        !isa<DbgInfoIntrinsic>(call))
      diagnostics.error(*call, "the compiler intrinsic '" + name + "' has no translation to OpenCL",
                        "write this with CUDA's functions, or in plain C++");
  }
}

} // namespace

bool isCanonical(Intrinsic::ID id) {
  return is_contained(
      {Intrinsic::fma,      Intrinsic::sqrt,   Intrinsic::fabs,       Intrinsic::floor,
       Intrinsic::ceil,     Intrinsic::trunc,  Intrinsic::rint,       Intrinsic::round,
       Intrinsic::copysign, Intrinsic::minnum, Intrinsic::maxnum,     Intrinsic::smin,
       Intrinsic::smax,     Intrinsic::umin,   Intrinsic::umax,       Intrinsic::abs,
       Intrinsic::ctpop,    Intrinsic::ctlz,   Intrinsic::cttz,       Intrinsic::bswap,
       Intrinsic::fshl,     Intrinsic::fshr,   Intrinsic::fptosi_sat, Intrinsic::fptoui_sat},
      id);
}

void lowerWideAndSmallTypesIn(Function &function) {
  EliminateUnreachableBlocks(function);
  splitVectors(function);
  if (expandOperations(function)) tidy(function);
  if (none_of(instructions(function), [](Instruction &each) { return uses(each, isUnusual); }))
    return;

  lowerSmallFloats(function);
  if (expandOperations(function)) tidy(function);
  if (any_of(instructionsOf<SwitchInst>(function),
             [](SwitchInst *each) { return uses(*each, isOddInteger); }))
    runStandardPasses(function, "lower-switch");
  splitIntegers(function);
  tidy(function);
}

void lowerWideAndSmallTypes(Module &module, PassContext &context) {
  for (Function *kernel : bodiesOf(module)) {
    reportTypes(*kernel, context.diagnostics);
    if (context.diagnostics.hasErrors()) continue;
    lowerWideAndSmallTypesIn(*kernel);
    reportIntrinsics(*kernel, context.diagnostics);
  }
}

} // namespace cuport
