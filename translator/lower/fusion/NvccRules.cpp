#include "translator/lower/fusion/NvccRules.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/lower/fusion/Sums.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport::fusion {
namespace {

/// nvcc's first stage leaves a product with more uses than this to the second.
constexpr size_t kMaxEarlyUses = 4;

void collectUsers(const Value &value, SmallVectorImpl<const Instruction *> &users) {
  for (const User *user : value.users()) {
    if (isa<UnaryOperator>(user))
      collectUsers(*user, users);
    else
      users.push_back(cast<Instruction>(user));
  }
}

/// Once for each use, and through negations.
SmallVector<const Instruction *> usersOf(const Value &value) {
  SmallVector<const Instruction *> users;
  collectUsers(value, users);
  return users;
}

/// A literal, an argument or a fixed place in constant memory, which an instruction reads for free.
bool isImmediate(Value *value) {
  value = withoutSign(value).value;
  const auto *load = dyn_cast<LoadInst>(value);
  if (!load) return isa<Constant, Argument>(value);
  APInt offset(64, 0);
  const auto *base =
      dyn_cast<Argument>(load->getPointerOperand()->stripAndAccumulateConstantOffsets(
          load->getDataLayout(), offset, true));
  return base && (base->hasByValAttr() ||
                  (base->hasNoAliasAttr() && base->hasAttribute(Attribute::ReadOnly)));
}

/// The terms in the order of nvcc's instruction: the signs of the factors are moved out of the
/// products, and a positive term is not subtracted from.
std::array<SignedValue, 2> orderedTerms(const Instruction &sum) {
  std::array<SignedValue, 2> terms = termsOf(sum);
  for (SignedValue &term : terms) {
    if (isProduct(term.value))
      for (Value *factor : cast<User>(term.value)->operands())
        term.isNegated ^= withoutSign(factor).isNegated;
    // A constant takes up the sign, also as a divisor.
    const auto *quotient = dyn_cast<BinaryOperator>(term.value);
    if (isa<Constant>(term.value) ||
        (quotient && quotient->getOpcode() == Instruction::FDiv && quotient->hasOneUse() &&
         isa<Constant>(quotient->getOperand(1))))
      term.isNegated = false;
  }
  if (terms[0].isNegated && !terms[1].isNegated) std::swap(terms[0], terms[1]);
  return terms;
}

bool isAddition(const Instruction *instruction) {
  return isSum(instruction) &&
         none_of(orderedTerms(*instruction), std::mem_fn(&SignedValue::isNegated));
}

/// `2 * x` becomes `x + x`, which leaves the assembler no product.
bool isDoubling(const Value *product) {
  return any_of(cast<User>(product)->operands(), [](const Value *factor) {
    const auto *constant = dyn_cast<ConstantFP>(factor);
    return constant && (constant->isExactlyValue(2) || constant->isExactlyValue(-2));
  });
}

/// Both stages fuse only within a block, into which a product moves if its only uses are there.
bool isBesideUsers(const Instruction &product, ArrayRef<const Instruction *> users) {
  const BasicBlock *block = users.front()->getParent();
  return (block == product.getParent() || block->getUniquePredecessor() == product.getParent()) &&
         all_of(users, [&](const Instruction *user) { return user->getParent() == block; });
}

class Chooser {
public:
  explicit Chooser(const Function &function) {
    for (const BasicBlock &block : function) {
      unsigned stretch = 0;
      for (const Instruction &instruction : block)
        if ((stretch += endsStretch(instruction)) != 0) stretches[&instruction] = stretch;
    }
  }

  /// The compiler to PTX works backwards, and fuses additions only.
  void chooseEarly(const Instruction &sum) {
    if (!isAddition(&sum)) return;
    for (const SignedValue &term : orderedTerms(sum)) {
      const auto users = pendingUsers(term.value);
      if (users.empty() || users.size() > kMaxEarlyUses || !all_of(users, isAddition) ||
          !isBesideUsers(*cast<Instruction>(term.value), users))
        continue;
      return choose(sum, term.value);
    }
  }

  /// The assembler works forwards, and starts with the products that have the fewest uses.
  void chooseLate(const Instruction &sum, size_t maxUses) {
    if (choices.contains(&sum)) return;
    const std::array<SignedValue, 2> terms = orderedTerms(sum);
    if (terms[0].value == terms[1].value) return;
    for (const SignedValue &term : terms) {
      const auto users = pendingUsers(term.value);
      if (users.empty() || term.value->getNumUses() > maxUses || !all_of(users, isSum) ||
          isDoubling(term.value))
        continue;
      const auto &product = *cast<Instruction>(term.value);
      if (any_of(product.operands(), isImmediate) ||
          (isBesideUsers(product, users) && all_of(users, [&](const Instruction *user) {
             return stretches.lookup(user) ==
                    (user->getParent() == product.getParent() ? stretches.lookup(&product) : 0);
           })))
        return choose(sum, &product);
    }
  }

  Choices choices;

private:
  /// The uses that are not fused yet; none if `value` is no product, or is needed rounded.
  SmallVector<const Instruction *> pendingUsers(const Value *value) const {
    if (!isProduct(value) || addends.contains(value)) return {};
    SmallVector<const Instruction *> users = usersOf(*value);
    erase_if(users, [&](const Instruction *user) { return choices.contains(user); });
    return users;
  }

  void choose(const Instruction &sum, const Value *product) {
    choices[&sum] = product;
    const std::array<SignedValue, 2> terms = termsOf(sum);
    addends.insert(terms[terms[0].value == product ? 1 : 0].value);
  }

  DenseSet<const Value *> addends;
  DenseMap<const Instruction *, unsigned> stretches; ///< How many end before it in its block.
};

} // namespace

Choices chooseAsNvcc(Function &optimised) {
  std::vector<BinaryOperator *> sums = instructionsOf<BinaryOperator>(optimised);
  std::erase_if(sums, std::not_fn(isSum));
  Chooser chooser(optimised);
  for (const Instruction *sum : reverse(sums)) chooser.chooseEarly(*sum);
  for (const size_t maxUses : {size_t{1}, size_t{2}, size_t{3}, size_t{4}, SIZE_MAX})
    for (const Instruction *sum : sums) chooser.chooseLate(*sum, maxUses);
  return std::move(chooser.choices);
}

} // namespace cuport::fusion
