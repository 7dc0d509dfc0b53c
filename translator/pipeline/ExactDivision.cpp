#include "translator/pipeline/ExactDivision.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport {
namespace {

/// The instructions of `kernel`, and of the functions that it reaches.
std::vector<Instruction *> reachedFrom(Function &kernel) {
  SetVector<Function *> functions;
  functions.insert(&kernel);
  std::vector<Instruction *> all;
  for (size_t next = 0; next < functions.size(); ++next)
    for (Instruction &each : instructions(*functions[next])) {
      all.push_back(&each);
      if (auto *call = dyn_cast<CallInst>(&each); call && call->getCalledFunction())
        functions.insert(call->getCalledFunction());
    }
  return all;
}

} // namespace

void divideThroughHelpers(Function &code) {
  for (Instruction *operation : reachedFrom(code)) {
    const auto *call = dyn_cast<IntrinsicInst>(operation);
    const bool isRoot = call && call->getIntrinsicID() == Intrinsic::sqrt;
    Type *type = operation->getType();
    if (!type->getScalarType()->isFloatTy() ||
        (!isRoot && operation->getOpcode() != Instruction::FDiv))
      continue;
    SmallVector<Value *, 2> operands(operation->operand_values());
    operands.resize(isRoot ? 1 : 2);
    const auto *vector = dyn_cast<FixedVectorType>(type);
    IRBuilder<> builder(operation);
    replace(*operation,
            callHelper(builder, isRoot ? "exact_sqrt_f32" : "exact_divide_f32", type, operands,
                       Effects::None, {vector ? vector->getNumElements() : 1, "", ""}));
  }
}

} // namespace cuport
