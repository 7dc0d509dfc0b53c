#include "translator/lower/ApplyMathFlags.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuport {
namespace {

/// `__fdiv_rn` and its kin stay exact, and are told by their lack of the `contract` flag.
bool mayApproximate(const Instruction &operation) {
  return operation.getType()->isFloatTy() && isa<FPMathOperator>(operation) &&
         operation.hasAllowContract();
}

void approximateDivision(BinaryOperator &division, const TranslateOptions &options) {
  Emitter emit(division);
  Type *type = division.getType();
  Value *dividend = division.getOperand(0), *divisor = division.getOperand(1), *square = nullptr;
  if (!match(dividend, m_FPOne())) {
    // Clang's `afn` flag stands for -use_fast_math.
    StringRef name = division.hasApproxFunc() ? "fast_divide_f32" : "full_divide_f32";
    replace(division, emit.helper(name, type, {dividend, divisor}));
  } else if (!options.preciseSquareRoot && match(divisor, m_Sqrt(m_Value(square))) &&
             mayApproximate(*cast<Instruction>(divisor))) {
    replace(division, emit.helper("rsqrt_f32", type, {square}));
    RecursivelyDeleteTriviallyDeadInstructions(divisor);
  } else {
    replace(division, emit.helper("fast_reciprocal_f32", type, {divisor}));
  }
}

/// Moves, selections and changes of sign keep denormals, and so do the 16-bit formats.
bool flushes(const Instruction &operation) {
  if (any_of(operation.operand_values(),
             [](const Value *each) { return helperNameOf(*each).ends_with("f16_operand"); }))
    return false;
  if (isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(operation)) return true;
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&operation))
    return is_contained({Intrinsic::fma, Intrinsic::sqrt, Intrinsic::floor, Intrinsic::ceil,
                         Intrinsic::minnum, Intrinsic::maxnum},
                        intrinsic->getIntrinsicID());
  StringRef helper = helperNameOf(operation);
  return helper.ends_with("_f32") && !helper.contains("f16") && helper != "nextafter_f32";
}

void flushDenormals(Function &function) {
  for (BinaryOperator *each : instructionsOf<BinaryOperator>(function))
    if (each->getOpcode() == Instruction::FMul && each->getType()->isFloatTy())
      replace(*each, Emitter(*each).helper("flushing_multiply_f32", each->getType(),
                                           {each->getOperand(0), each->getOperand(1)}));
  std::vector<Instruction *> operations = instructionsOf<Instruction>(function);
  std::erase_if(operations, [](Instruction *each) { return !flushes(*each); });
  for (Instruction *operation : operations) {
    Emitter emit(*operation);
    for (Use &operand : operation->operands()) {
      auto *source = dyn_cast<Instruction>(operand);
      const auto *constant = dyn_cast<ConstantFP>(operand);
      const bool isFlushed =
          (source && flushes(*source)) || (constant && !constant->getValue().isDenormal());
      if (operand->getType()->isFloatTy() && !isFlushed)
        operand = emit.helper("flush_f32", operand->getType(), {operand});
    }
    if (!operation->getType()->isFloatTy()) continue;
    emit.moveTo(*operation->getNextNode());
    Value *flushed = emit.helper("flush_f32", operation->getType(), {operation});
    operation->replaceUsesWithIf(flushed, [&](Use &use) { return use.getUser() != flushed; });
  }
}

} // namespace

void applyMathFlags(Module &module, PassContext &context) {
  const TranslateOptions &options = context.options;
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    if (!options.preciseDivision)
      for (BinaryOperator *each : instructionsOf<BinaryOperator>(function))
        if (each->getOpcode() == Instruction::FDiv && mayApproximate(*each))
          approximateDivision(*each, options);
    if (!options.preciseSquareRoot)
      for (IntrinsicInst *each : instructionsOf<IntrinsicInst>(function))
        if (each->getIntrinsicID() == Intrinsic::sqrt && mayApproximate(*each))
          replace(*each,
                  Emitter(*each).helper("fast_sqrt_f32", each->getType(), {each->getOperand(0)}));
    if (options.flushDenormals) flushDenormals(function);
  }
}

} // namespace cuport
