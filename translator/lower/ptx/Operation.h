// One PTX instruction while it is being lowered, and the tables of the instruction families.
#pragma once

#include "translator/lower/ptx/Registers.h"

namespace cuport::ptx {

/// The order of `__cuport::Rounding` in the device headers.
enum class Rounding : uint8_t { Nearest, TowardZero, Up, Down };

/// A handler takes the modifiers and operands that it understands. Any that is left over makes the
/// instruction an error, so that none is ever ignored by accident.
class Operation {
public:
  Operation(const Statement &statement, Emitter &emit, Registers &registers);

  llvm::StringRef opcode() const { return statement.words.front(); }
  bool take(llvm::StringRef modifier);
  /// The first modifier that is one of `choices`, or nothing.
  llvm::StringRef takeAny(llvm::ArrayRef<llvm::StringRef> choices);
  llvm::StringRef takeOneOf(llvm::ArrayRef<llvm::StringRef> choices);
  void takePrefixed(llvm::StringRef prefix);
  /// `.rn` and so on, or with `suffix` "i", `.rni`.
  std::optional<Rounding> takeRounding(llvm::StringRef suffix = "");
  /// The next type suffix, which is the one that `peekType` gives.
  ValueType takeType();
  std::optional<ValueType> peekType() const;
  /// The next type suffix, which must be an integer's of one of these widths.
  ValueType takeInteger(llvm::ArrayRef<unsigned> widths = {16, 32, 64});

  size_t operandCount() const { return statement.operands.size(); }
  const Operand &operand(unsigned index);
  Term read(unsigned index, ValueType type) { return registers.read(operand(index), type); }
  uint64_t constant(unsigned index);
  /// Writes the first operand. If that is `d|p`, `second` goes to `p`.
  void finish(Term result, bool isSigned = false);
  void finishPair(Term result, Term second);
  /// The `count` registers of `{a, b}` or of a vector register; for a count of one, any operand.
  std::vector<Operand> elementsOf(unsigned index, unsigned count);

  /// Computes a packed type lane by lane from the `count` operands after the first.
  void finishEachLane(ValueType type, unsigned count,
                      llvm::function_ref<Term(llvm::ArrayRef<Term>)> compute);

  void checkAllTaken() const;
  [[noreturn]] void unsupported() const;

  Emitter &emit;
  Registers &registers;

private:
  const Statement &statement;
  std::vector<llvm::StringRef> modifiers;
  size_t operandsTaken = 0;
};

using Handler = void (*)(Operation &);

// Each gives null for an instruction of another family.
Handler integerHandler(llvm::StringRef opcode);
Handler bitHandler(llvm::StringRef opcode);
Handler videoHandler(llvm::StringRef opcode);
Handler floatHandler(llvm::StringRef opcode);
Handler conversionHandler(llvm::StringRef opcode);
Handler comparisonHandler(llvm::StringRef opcode);
Handler memoryHandler(llvm::StringRef opcode);
Handler memoryBarrierHandler(llvm::StringRef opcode);
Handler threadHandler(llvm::StringRef opcode);
Handler matrixHandler(llvm::StringRef opcode);

/// `mbarrier.arrive`; returns the state before.
Term arriveAt(Emitter &emit, Term barrier, Term count);
/// `.ftz`: a denormal becomes a zero of its sign.
Term flushDenormal(Emitter &emit, Term value);
/// `.sat` for floating point: clamps to [0, 1], and NaN becomes zero.
Term saturateFloat(Term value);
/// Clamps a 64-bit value to the range of `to`, and narrows it.
Term saturateInteger(Term value, bool isSigned, ValueType to);
/// Calls `__cuport_ptx_NAME_f32` or `_f64` of the device headers, which round in any direction.
Term callRounded(Emitter &emit, llvm::StringRef name, llvm::Type *result, Rounding rounding,
                 llvm::ArrayRef<Term> arguments);
/// `eq`, `lt`, `hs`, `neu` and so on, taken from the modifiers.
llvm::CmpInst::Predicate takeComparison(Operation &operation, ValueType type);

} // namespace cuport::ptx
