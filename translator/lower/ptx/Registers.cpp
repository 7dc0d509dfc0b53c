#include "translator/lower/ptx/Registers.h"

#include "translator/lower/builder/ThreadVariables.h"
#include "translator/lower/intrinsics/Operations.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

std::string spellingOf(const Operand &operand) {
  std::string name = operand.name;
  if (name.starts_with("$")) name[0] = '%';
  return "'" + name + (operand.suffix.empty() ? "" : "." + operand.suffix) + "'";
}

/// A vector register is one register for each of `x` to `w`.
std::string registerNameOf(const Operand &operand) {
  if (operand.suffix.empty()) return operand.name;
  size_t colour = operand.suffix.size() == 1 ? StringRef("rgba").find(operand.suffix) : 4;
  return operand.name + "." + (colour < 4 ? std::string(1, "xyzw"[colour]) : operand.suffix);
}

} // namespace

std::optional<ValueType> ValueType::named(StringRef word) {
  if (word == "pred") return kPredicate;
  ValueType type;
  if (word.consume_back("x2")) type.lanes = 2;
  if (word.consume_front("bf"))
    type.kind = Kind::BFloat;
  else if (word.consume_front("f"))
    type.kind = Kind::Float;
  else if (word.consume_front("u"))
    type.kind = Kind::Unsigned;
  else if (word.consume_front("s"))
    type.kind = Kind::Signed;
  else if (!word.consume_front("b"))
    return std::nullopt;
  if (word.getAsInteger(10, type.bits) || !is_contained({8U, 16U, 32U, 64U}, type.bits) ||
      (type.isFloat() && type.bits == 8) ||
      ((type.lanes == 2 || type.kind == Kind::BFloat) && type.bits != 16))
    return std::nullopt;
  return type;
}

Type *ValueType::in(LLVMContext &context) const {
  if (lanes > 1 || !isFloat()) return Type::getIntNTy(context, bits * lanes);
  if (kind == Kind::BFloat) return Type::getBFloatTy(context);
  if (bits == 16) return Type::getHalfTy(context);
  return bits == 32 ? Type::getFloatTy(context) : Type::getDoubleTy(context);
}

void LastingRegisters::declare(const std::string &name, Type *type) {
  Value *&variable = variables[{name, type}];
  if (!variable) variable = createThreadVariable(module, type, StringRef(name).ltrim('%') + ".reg");
  latest[name] = {variable, type};
}

const Register *LastingRegisters::find(const std::string &name) const {
  auto found = latest.find(name);
  return found == latest.end() ? nullptr : &found->second;
}

Value *LastingRegisters::carry() {
  if (!carryFlag)
    carryFlag = createThreadVariable(module, Type::getInt1Ty(module.getContext()), "carry.flag");
  return carryFlag;
}

Term Registers::declare(const std::string &name, Type *type) {
  Term address = emit.variable(type, "");
  scopes.back()[name] = {address, type};
  return address;
}

const Register *Registers::find(const std::string &name) const {
  for (const Scope &scope : reverse(scopes))
    if (auto found = scope.find(name); found != scope.end()) return &found->second;
  return lasting.find(name);
}

Term Registers::readConstant(const Operand &operand, ValueType type) {
  Type *wanted = type.in(emit.getContext());
  if (operand.kind == Operand::Kind::Integer) {
    if (type.kind == ValueType::Kind::Predicate) return emit(emit.getInt1(operand.number != 0));
    return emit(Constant::getNullValue(wanted)).like(operand.number);
  }
  Term real = operand.isSingle ? emit.i32(operand.number).as(emit.getFloatTy())
                               : emit.i64(operand.number).as(emit.getDoubleTy());
  if (wanted->isFloatingPointTy()) return emit(emit.CreateFPCast(real, wanted));
  if (type.kind != ValueType::Kind::Bits || type.bits < 32)
    throw Error("a floating-point constant stands where an integer belongs");
  return readConstant(operand, {ValueType::Kind::Float, type.bits}).as(wanted);
}

Term Registers::readUntyped(const Operand &operand) {
  if (operand.kind == Operand::Kind::Integer) return emit.i64(operand.number);
  if (operand.kind != Operand::Kind::Name) throw Error("expected a register");
  if (const Register *known = find(registerNameOf(operand)))
    return emit(known->address).load(known->type);
  if (StringRef name = operand.name; name.consume_front("%")) {
    std::string dotted = name.str() + (operand.suffix.empty() ? "" : "." + operand.suffix);
    if (std::optional<Term> special = readSpecialRegister(emit, dotted)) return *special;
    throw Error(spellingOf(operand) +
                " is neither declared nor a special register that OpenCL devices have");
  }
  if (GlobalVariable *variable = emit.module().getGlobalVariable(operand.name, true))
    return emit(variable);
  throw Error(spellingOf(operand) + " is not declared");
}

Term Registers::read(const Operand &operand, ValueType type) {
  if (operand.kind == Operand::Kind::Integer || operand.kind == Operand::Kind::Real)
    return readConstant(operand, type);
  Term value = readUntyped(operand);
  Type *wanted = type.in(emit.getContext());
  if (operand.number != 0 || (operand.isNegated && !wanted->isIntegerTy(1)))
    throw Error(spellingOf(operand) + " cannot be computed with inside an operand");
  if (value.type() != wanted) {
    unsigned bits = type.bits * type.lanes;
    value = value.asInteger();
    if (value.bits() < bits || bits == 1)
      throw Error(spellingOf(operand) + " has " + std::to_string(value.bits()) +
                  " bits, where the instruction takes " + std::to_string(bits));
    value = value.resize(bits).as(wanted);
  }
  return operand.isNegated ? ~value : value;
}

void Registers::write(const Operand &operand, Term value, bool isSigned) {
  if (operand.kind != Operand::Kind::Name || operand.isNegated || operand.number != 0)
    throw Error("a result must go to a register");
  if (operand.name == "_") return;
  const Register *known = find(registerNameOf(operand));
  if (!known) throw Error(spellingOf(operand) + " is not declared");
  if (value.type() != known->type) {
    unsigned bits = emit.module().getDataLayout().getTypeSizeInBits(known->type);
    value = value.asInteger();
    if (value.bits() > bits || value.bits() == 1)
      throw Error(spellingOf(operand) + " has " + std::to_string(bits) +
                  " bits, where the instruction gives " + std::to_string(value.bits()));
    value = value.resize(bits, isSigned).as(known->type);
  }
  emit(known->address).store(value);
}

} // namespace cuport::ptx
