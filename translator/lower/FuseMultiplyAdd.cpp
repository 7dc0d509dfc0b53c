#include "translator/lower/FuseMultiplyAdd.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/lower/fusion/ExposeProducts.h"
#include "translator/lower/fusion/NvccRules.h"
#include "translator/lower/fusion/Reassociate.h"
#include "translator/lower/fusion/Sums.h"
#include "translator/lower/fusion/UnrollCarriers.h"
#include "translator/support/Draft.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/StandardPasses.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuport {
namespace {

using namespace fusion;

/// What decides which operations are shared, which lie in one block, and in which order.
constexpr StringLiteral kLikeNvcc =
    "simplifycfg<hoist-common-insts>,"
    "loop-mssa(loop-rotate,licm),simplifycfg,loop(indvars,loop-unroll-full),sroa<modify-cfg>,gvn,"
    "dse,"
    "loop-mssa(licm),adce,simplifycfg<hoist-common-insts>";

/// To nvcc, `x * -1` is no product, and `x / 4` is one.
void respell(BinaryOperator &operation) {
  Emitter emit(operation);
  emit.setFastMathFlags(operation.getFastMathFlags());
  Value *value = nullptr;
  const APFloat *divisor = nullptr;
  if (match(&operation, m_c_FMul(m_Value(value), m_SpecificFP(-1))))
    return replace(operation, emit.CreateFNeg(value));
  if (!match(&operation, m_FDiv(m_Value(value), m_APFloat(divisor)))) return;
  if (APFloat inverse = *divisor; divisor->getExactInverse(&inverse))
    replace(operation, emit.CreateFMul(value, ConstantFP::get(operation.getType(), inverse)));
}

bool isNegativeMultiple(const Value *value) {
  const APFloat *factor = nullptr;
  return isProduct(value) && value->hasOneUse() &&
         match(value, m_c_FMul(m_Value(), m_APFloat(factor))) && factor->isNegative();
}

/// A copy of a function that is optimised as nvcc would optimise it. The function itself stays
/// close to its source, and takes only the decisions from here.
class Rehearsal {
public:
  explicit Rehearsal(Function &function) : copy(function) {
    for (auto [original, twin] : zip(instructions(function), instructions(*copy)))
      twins[&original] = &twin;
    stripDebugInfo(*copy);
    reassociateAsNvcc(*copy);
    runStandardPasses(*copy, "early-cse<memssa>");
    noteForwardedProducts(function);
    runStandardPasses(*copy, kLikeNvcc);
    choices = chooseAsNvcc(*copy);
  }

  /// The terms of `sum`, with a product in place of a load that is known to give it.
  std::array<SignedValue, 2> terms(const Instruction &sum) const {
    std::array<SignedValue, 2> result = termsOf(sum);
    for (SignedValue &term : result)
      if (Value *product = forwarded.lookup(term.value)) term.value = product;
    return result;
  }

  std::optional<unsigned> sideToFuse(const Instruction &sum) const {
    if (const MDNode *imposed = sum.getMetadata(kImposedProduct)) {
      for (const auto [side, term] : enumerate(terms(sum)))
        if (isProduct(term.value) &&
            cast<Instruction>(term.value)->getDebugLoc().getAsMDNode() == imposed)
          return side;
      return std::nullopt;
    }
    const Value *chosen = choices.lookup(twinOf(&sum));
    // nvcc subtracts the first of two such products from the second.
    if (chosen && sum.getOpcode() == Instruction::FAdd &&
        all_of(sum.operand_values(), isNegativeMultiple))
      return 1;
    std::optional<unsigned> fallback;
    for (const auto [side, term] : enumerate(terms(sum))) {
      if (!isProduct(term.value)) continue;
      const Value *twin = twinOf(term.value);
      if (chosen && twin == chosen) return side;
      // The twins in an unrolled loop are those of its first round, where `0 + x` or `1 * x` may
      // have vanished. The other rounds are then taken to be ordinary.
      const bool hasVanished =
          !isSum(twinOf(&sum)) || (!isProduct(twin) && !isa_and_nonnull<Constant, PHINode>(twin));
      if (hasVanished && !fallback && term.value->hasOneUse()) fallback = side;
    }
    return fallback;
  }

private:
  const Value *twinOf(const Value *value) const { return withoutSign(twins.lookup(value)).value; }

  void noteForwardedProducts(Function &function) {
    DenseMap<const Value *, Value *> products;
    for (BasicBlock &block : function) {
      products.clear();
      for (Instruction &instruction : block) {
        const Value *twin = twins.lookup(&instruction);
        if (isProduct(&instruction) && twin) products[twin] = &instruction;
        if (isa<LoadInst>(instruction) && products.contains(twin))
          forwarded[&instruction] = products[twin];
      }
    }
  }

  ValueToValueMapTy twins; ///< Its values follow replacements.
  Draft copy;
  DenseMap<const Value *, Value *> forwarded;
  Choices choices;
};

struct Fusion {
  Instruction *sum;
  Instruction *product;
  unsigned side;
};

void fuse(const Fusion &fusion) {
  Emitter emit(*fusion.sum);
  Value *factor = fusion.product->getOperand(0), *addend = fusion.sum->getOperand(1 - fusion.side);
  if (termsOf(*fusion.sum)[fusion.side].isNegated) factor = emit.CreateFNeg(factor);
  if (fusion.side == 0 && fusion.sum->getOpcode() == Instruction::FSub)
    addend = emit.CreateFNeg(addend);
  Value *fused = emit.intrinsic(Intrinsic::fma, fusion.sum->getType(),
                                {factor, fusion.product->getOperand(1), addend});
  setFusedProduct(*cast<Instruction>(fused), *fusion.product);
  replace(*fusion.sum, fused);
}

void fuseIn(Function &function, const TranslateOptions &options) {
  const auto hasAny = [&](auto isKind) {
    return any_of(instructionsOf<BinaryOperator>(function), isKind);
  };
  if (!hasAny(isSum) || !hasAny(isProduct)) return;
  for (BinaryOperator *operation : instructionsOf<BinaryOperator>(function)) respell(*operation);
  unrollBetweenProductsAndSums(function);
  exposeProducts(function, options.flushDenormals);
  std::vector<Fusion> fusions;
  {
    const Rehearsal rehearsal(function);
    for (BinaryOperator *sum : instructionsOf<BinaryOperator>(function))
      if (const std::optional<unsigned> side =
              isSum(sum) ? rehearsal.sideToFuse(*sum) : std::nullopt)
        fusions.push_back({sum, cast<Instruction>(rehearsal.terms(*sum)[*side].value), *side});
  }
  SmallVector<WeakTrackingVH> spent;
  for (const Fusion &fusion : fusions) {
    spent.emplace_back(fusion.sum->getOperand(fusion.side));
    fuse(fusion);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(spent);
}

} // namespace

void fuseWithinOnly(Function &function, const TranslateOptions &options) {
  fuseIn(function, options);
  for (BinaryOperator *operation : instructionsOf<BinaryOperator>(function))
    if (isSum(operation) || isProduct(operation)) operation->setHasAllowContract(false);
}

void fuseMultiplyAdd(Module &module, PassContext &context) {
  for (Function *function : to_vector(make_pointer_range(module)))
    if (!function->isDeclaration()) fuseIn(*function, context.options);
}

} // namespace cuport
