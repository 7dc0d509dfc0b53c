// The names that PTX statements can see, and the values behind operands.
#pragma once

#include "translator/lower/builder/Emitter.h"
#include "translator/lower/ptx/Syntax.h"

#include <map>

namespace cuport::ptx {

/// A type suffix: `.s32`, `.f16x2`, `.pred`.
struct ValueType {
  enum class Kind : uint8_t { Bits, Unsigned, Signed, Float, BFloat, Predicate };
  Kind kind = Kind::Bits;
  unsigned bits = 32; ///< Of one lane.
  unsigned lanes = 1;

  static std::optional<ValueType> named(llvm::StringRef word);
  bool isSigned() const { return kind == Kind::Signed; }
  bool isFloat() const { return kind == Kind::Float || kind == Kind::BFloat; }
  ValueType withBits(unsigned width) const { return {kind, width, lanes}; }
  ValueType lane() const { return {kind, bits, 1}; }
  /// A packed type is an integer of the whole width.
  llvm::Type *in(llvm::LLVMContext &context) const;
};

constexpr ValueType kPredicate{ValueType::Kind::Predicate, 1};
constexpr ValueType kU32{ValueType::Kind::Unsigned, 32};
constexpr ValueType kS32{ValueType::Kind::Signed, 32};
constexpr ValueType kU64{ValueType::Kind::Unsigned, 64};

struct Register {
  llvm::Value *address = nullptr;
  llvm::Type *type = nullptr;
};
using Scope = std::map<std::string, Register>;

/// What outlives one asm statement: the carry flag, and registers whose scope it leaves open.
class LastingRegisters {
public:
  explicit LastingRegisters(llvm::Module &module) : module(module) {}
  void declare(const std::string &name, llvm::Type *type);
  const Register *find(const std::string &name) const;
  llvm::Value *carry();

private:
  llvm::Module &module;
  std::map<std::pair<std::string, llvm::Type *>, llvm::Value *> variables;
  Scope latest;
  llvm::Value *carryFlag = nullptr;
};

/// Every method throws Error for an operand that does not fit.
class Registers {
public:
  Registers(Emitter &emit, LastingRegisters &lasting) : emit(emit), lasting(lasting) {}

  void openScope() { scopes.emplace_back(); }
  void closeScope() { scopes.pop_back(); }
  /// Adds a register to the innermost scope, and returns its address.
  Term declare(const std::string &name, llvm::Type *type);
  const Register *find(const std::string &name) const;

  /// A register that is wider than `type` gives its low bits.
  Term read(const Operand &operand, ValueType type);
  /// A register's value as it was declared, or the address of a variable.
  Term readUntyped(const Operand &operand);
  /// A register that is wider than `value` gets it extended.
  void write(const Operand &operand, Term value, bool isSigned = false);
  Term carry() { return emit(lasting.carry()); }

private:
  Term readConstant(const Operand &operand, ValueType type);

  Emitter &emit;
  LastingRegisters &lasting;
  std::vector<Scope> scopes;
};

} // namespace cuport::ptx
