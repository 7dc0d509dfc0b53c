// IRBuilder with operators and structured control flow, so that expansions read as the code they
// stand for.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <concepts>

namespace cuport {

class Emitter;

/// A value on which operators emit instructions. Integers are unsigned, and wrap.
class Term {
public:
  Term(Emitter &emitter, llvm::Value *value) : emitter(&emitter), value(value) {}
  operator llvm::Value *() const { return value; }
  llvm::Type *type() const { return value->getType(); }
  unsigned bits() const { return type()->getScalarSizeInBits(); }

  Term operator+(auto other) const { return apply(llvm::Instruction::Add, like(other)); }
  Term operator-(auto other) const { return apply(llvm::Instruction::Sub, like(other)); }
  Term operator*(auto other) const { return apply(llvm::Instruction::Mul, like(other)); }
  Term operator&(auto other) const { return apply(llvm::Instruction::And, like(other)); }
  Term operator|(auto other) const { return apply(llvm::Instruction::Or, like(other)); }
  Term operator^(auto other) const { return apply(llvm::Instruction::Xor, like(other)); }
  /// The count of a shift must be below the width, or the result must go unused.
  Term operator<<(auto other) const { return apply(llvm::Instruction::Shl, like(other)); }
  Term operator>>(auto other) const { return apply(llvm::Instruction::LShr, like(other)); }
  Term signedShiftRight(auto other) const { return apply(llvm::Instruction::AShr, like(other)); }
  Term operator~() const { return *this ^ -1; }

  Term operator==(auto other) const { return compare(llvm::CmpInst::ICMP_EQ, like(other)); }
  Term operator!=(auto other) const { return compare(llvm::CmpInst::ICMP_NE, like(other)); }
  Term operator<(auto other) const { return compare(llvm::CmpInst::ICMP_ULT, like(other)); }
  Term operator<=(auto other) const { return compare(llvm::CmpInst::ICMP_ULE, like(other)); }
  Term operator>(auto other) const { return compare(llvm::CmpInst::ICMP_UGT, like(other)); }
  Term operator>=(auto other) const { return compare(llvm::CmpInst::ICMP_UGE, like(other)); }
  Term isNegative() const { return compare(llvm::CmpInst::ICMP_SLT, like(0)); }

  Term min(auto other, bool isSigned = false) const {
    return apply(isSigned ? llvm::Intrinsic::smin : llvm::Intrinsic::umin, like(other));
  }
  Term max(auto other, bool isSigned = false) const {
    return apply(isSigned ? llvm::Intrinsic::smax : llvm::Intrinsic::umax, like(other));
  }

  /// Extends or truncates an integer.
  Term resize(unsigned width, bool isSigned = false) const;
  /// The same bits as another type; integers and pointers convert to each other.
  Term as(llvm::Type *other) const;
  Term asInteger() const;
  /// `*this ? whenTrue : whenFalse`
  Term choose(llvm::Value *whenTrue, llvm::Value *whenFalse) const;
  /// A pointer moved by a number of bytes.
  Term offset(llvm::Value *bytes) const;
  Term offset(std::integral auto bytes) const { return offset(byteCount(bytes)); }
  Term load(llvm::Type *loaded) const;
  void store(llvm::Value *stored) const;

  /// A constant of this value's type.
  Term like(std::integral auto number) const { return constant(static_cast<int64_t>(number)); }
  Term like(llvm::Value *other) const { return {*emitter, other}; }

  Term apply(llvm::Instruction::BinaryOps opcode, llvm::Value *other) const;
  Term apply(llvm::Intrinsic::ID intrinsic, llvm::Value *other) const;
  Term compare(llvm::CmpInst::Predicate predicate, llvm::Value *other) const;

private:
  Term constant(int64_t number) const;
  llvm::Value *byteCount(int64_t bytes) const;

  Emitter *emitter;
  llvm::Value *value;
};

/// Emits before one instruction, and with its source position.
class Emitter : public llvm::IRBuilder<> {
public:
  explicit Emitter(llvm::Instruction &before) : IRBuilder(&before) {}

  Term operator()(llvm::Value *value) { return {*this, value}; }
  Term i32(uint32_t number) { return {*this, getInt32(number)}; }
  Term i64(uint64_t number) { return {*this, getInt64(number)}; }
  llvm::Module &module() const { return *GetInsertBlock()->getModule(); }

  Term intrinsic(llvm::Intrinsic::ID id, llvm::Type *result,
                 llvm::ArrayRef<llvm::Value *> arguments = {});
  /// Calls `__cuport_NAME`, which has no effect but its result.
  Term helper(llvm::StringRef name, llvm::Type *result,
              llvm::ArrayRef<llvm::Value *> arguments = {});
  /// Calls `__cuport_NAME`, which must run just where it stands.
  Term service(llvm::StringRef name, llvm::Type *result,
               llvm::ArrayRef<llvm::Value *> arguments = {});

  /// The address of a new local variable, which SROA will turn into registers.
  Term variable(llvm::Type *type, const llvm::Twine &name);
  void ifThen(llvm::Value *condition, llvm::function_ref<void()> body);
  /// Repeats `body`, which takes the loop's value and returns the next, while `condition` holds for
  /// that value. Returns the last one.
  Term loop(llvm::Value *start, llvm::function_ref<Term(Term)> condition,
            llvm::function_ref<Term(Term)> body);
  /// Ends the current block with a branch to a new one, which gets the remaining instructions.
  llvm::BasicBlock *splitBlock(const llvm::Twine &name);
  /// Moves on to `before`, but keeps the source position.
  void moveTo(llvm::Instruction &before);
};

/// Erases `instruction`, whose uses and name pass to `replacement` if it has a result.
void replace(llvm::Instruction &instruction, llvm::Value *replacement = nullptr);

/// The instructions of kind `Kind`, listed first so that the caller may rewrite them.
template <class Kind> std::vector<Kind *> instructionsOf(llvm::Function &function) {
  std::vector<Kind *> found;
  for (llvm::BasicBlock &block : function)
    for (llvm::Instruction &instruction : block)
      if (auto *match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  return found;
}

/// Every direct call of `function`.
std::vector<llvm::CallInst *> callsOf(llvm::Function *function);

} // namespace cuport
