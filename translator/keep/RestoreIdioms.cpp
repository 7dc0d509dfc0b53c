#include "translator/keep/RestoreIdioms.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuport::keep {
namespace {

bool isTest(const Value *value) {
  return isa<TruncInst>(value) && value->getType()->isIntegerTy(1);
}

/// The i1 that `byte` widens, or null.
Value *truthOf(Value *byte) {
  Value *truth = nullptr;
  if (match(byte, m_Zero()) || match(byte, m_One()))
    return ConstantInt::getBool(byte->getContext(), match(byte, m_One()));
  return match(byte, m_ZExt(m_Value(truth))) && truth->getType()->isIntegerTy(1) ? truth : nullptr;
}

void narrowPhis(Function &function) {
  MapVector<Value *, PHINode *> narrowed;
  for (PHINode *phi : instructionsOf<PHINode>(function))
    if (phi->getType()->isIntegerTy(8)) narrowed[phi] = nullptr;
  auto isNumber = [&](const auto &entry) {
    return any_of(cast<PHINode>(entry.first)->incoming_values(),
                  [&](Value *each) { return !truthOf(each) && !narrowed.contains(each); }) ||
           any_of(entry.first->users(),
                  [&](User *each) { return !isTest(each) && !narrowed.contains(each); });
  };
  for (auto *number = find_if(narrowed, isNumber); number != narrowed.end();
       number = find_if(narrowed, isNumber))
    narrowed.erase(number);
  for (auto &[byte, truth] : narrowed)
    truth = PHINode::Create(Type::getInt1Ty(function.getContext()), 2, byte->getName(),
                            cast<PHINode>(byte)->getIterator());
  for (auto [byte, truth] : narrowed)
    for (auto [value, block] :
         zip(cast<PHINode>(byte)->incoming_values(), cast<PHINode>(byte)->blocks()))
      truth->addIncoming(narrowed.contains(value) ? narrowed.lookup(value) : truthOf(value), block);
  for (auto [byte, truth] : narrowed) {
    auto *widened =
        new ZExtInst(truth, byte->getType(), "", truth->getParent()->getFirstInsertionPt());
    replace(*cast<PHINode>(byte), widened);
  }
}

void restoreTests(Function &function) {
  for (TruncInst *test : instructionsOf<TruncInst>(function)) {
    if (!isTest(test)) continue;
    Value *byte = test->getOperand(0);
    Emitter emit(*test);
    if (Value *truth = truthOf(byte))
      replace(*test, truth);
    else if (byte->getType()->isIntegerTy(8) &&
             (isa<Argument>(byte) || test->getName().starts_with("loadedv")))
      replace(*test, emit.CreateICmpNE(byte, emit.getInt8(0), "tobool"));
  }
}

void restoreShift(SelectInst &guard) {
  Value *count = nullptr;
  Instruction *shift = nullptr;
  unsigned bits = guard.getType()->getScalarSizeInBits();
  if (bits < 32 ||
      !match(&guard,
             m_Select(m_SpecificICmp(CmpInst::ICMP_ULT, m_Value(count), m_SpecificInt(bits)),
                      m_Instruction(shift), m_Zero())) ||
      !shift->isLogicalShift() || shift->getOperand(1) != count)
    return;
  Emitter emit(guard);
  replace(guard,
          callHelper(emit, shift->getOpcode() == Instruction::Shl ? "shift_left" : "shift_right",
                     guard.getType(), {shift->getOperand(0), count}, Effects::None,
                     {1, elementNameOf(*guard.getType()), ""}));
}

void dropDoubleNegation(UnaryOperator &negation) {
  if (Value *value = nullptr; match(&negation, m_FNeg(m_FNeg(m_Value(value))))) {
    negation.replaceAllUsesWith(value);
    negation.eraseFromParent();
  }
}

/// The helper for one of CUDA's functions, and its element. Without a name, there is none.
std::pair<StringRef, std::string> helperFor(const Function &function) {
  const DISubprogram *source = function.getSubprogram();
  StringRef name = StringSwitch<StringRef>(source ? source->getName() : "")
                       .Case("__mul24", "mul24")
                       .Case("__umul24", "umul24")
                       .Cases("__ffs", "__ffsll", "ffs")
                       .Cases("__clz", "__clzll", "leading_zeros")
                       .Cases("__mulhi", "__umulhi", "__mul64hi", "__umul64hi", "mul_hi")
                       .Case("__saturatef", "saturatef")
                       .Case("__shfl_sync", "shfl")
                       .Case("__shfl_up_sync", "shfl_up")
                       .Case("__shfl_down_sync", "shfl_down")
                       .Case("__shfl_xor_sync", "shfl_xor")
                       .Case("__any_sync", "any")
                       .Case("__all_sync", "all")
                       .Default("");
  Type *result = function.getReturnType();
  if (name.empty() || result->isAggregateType() || result->getPrimitiveSizeInBits() < 32) return {};
  if (name == "ffs" || name == "leading_zeros")
    return {name, elementNameOf(*function.getArg(0)->getType())};
  const auto *declared = cast<DIBasicType>(plainTypeOf(source->getType()->getTypeArray()[0]));
  bool isSigned = declared->getSignedness() == DIBasicType::Signedness::Signed;
  return {name, elementNameOf(*result).substr(isSigned ? 1 : 0)};
}

} // namespace

void keepIntrinsics(Module &module) {
  for (Function *function : to_vector(make_pointer_range(module))) {
    if (function->isDeclaration() || !isLibraryFunction(*function)) continue;
    auto [helper, element] = helperFor(*function);
    if (helper.empty()) continue;
    bool isOfWarp = function->getName().contains("_sync");
    for (CallInst *call : callsOf(function)) {
      Emitter emit(*call);
      replace(*call, callHelper(emit, helper, call->getType(), SmallVector<Value *>(call->args()),
                                isOfWarp ? Effects::Any : Effects::None, {1, element, ""}));
    }
  }
}

void restoreIdioms(Function &function) {
  narrowPhis(function);
  restoreTests(function);
  for (SelectInst *select : instructionsOf<SelectInst>(function)) restoreShift(*select);
  for (UnaryOperator *negation : instructionsOf<UnaryOperator>(function))
    dropDoubleNegation(*negation);
}

} // namespace cuport::keep
