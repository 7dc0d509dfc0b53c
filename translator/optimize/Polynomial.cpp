#include "translator/optimize/Polynomial.h"

#include "translator/lower/builder/Emitter.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr size_t kMaxTerms = 24;
constexpr size_t kMaxDegree = 6;
constexpr unsigned kMaxDepth = 64;

bool isWide(const Value &value) {
  return value.getType()->isIntegerTy(32) || value.getType()->isIntegerTy(64);
}

bool isSmall(const Polynomial &polynomial) {
  return polynomial.terms.size() <= kMaxTerms &&
         all_of(polynomial.terms, [](const auto &term) { return term.first.size() <= kMaxDegree; });
}

} // namespace

void Polynomial::add(const Product &product, uint32_t factor) {
  if ((terms[product] += factor) == 0) terms.erase(product);
}

Polynomial Polynomial::operator+(const Polynomial &other) const {
  Polynomial sum = *this;
  for (const auto &[product, factor] : other.terms) sum.add(product, factor);
  return sum;
}

Polynomial Polynomial::operator-(const Polynomial &other) const { return *this + other * of(-1); }

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial result;
  for (const auto &[left, leftFactor] : terms)
    for (const auto &[right, rightFactor] : other.terms) {
      Product product;
      std::ranges::merge(left, right, std::back_inserter(product));
      result.add(product, leftFactor * rightFactor);
    }
  return result;
}

int32_t Polynomial::constantTerm() const {
  auto term = terms.find({});
  return term == terms.end() ? 0 : static_cast<int32_t>(term->second);
}

std::optional<int32_t> Polynomial::asConstant() const {
  return terms.size() == terms.count({}) ? std::optional(constantTerm()) : std::nullopt;
}

Polynomial Polynomial::of(uint64_t number) {
  Polynomial constant;
  constant.add({}, static_cast<uint32_t>(number));
  return constant;
}

Polynomial Polynomials::of(Value &value) {
  if (auto *fixed = dyn_cast<ConstantInt>(&value)) return Polynomial::of(fixed->getSExtValue());
  if (auto found = known.find(&value); found != known.end()) return found->second;
  std::optional<Polynomial> result;
  if (++depth <= kMaxDepth) result = expand(value);
  --depth;
  if (!result || !isSmall(*result)) {
    result.emplace().add({static_cast<unsigned>(atoms.size())}, 1);
    atoms.push_back(&value);
  }
  return known[&value] = *result;
}

std::optional<Polynomial> Polynomials::expand(Value &value) {
  if (auto *generic = dyn_cast<AddrSpaceCastInst>(&value)) return of(*generic->getPointerOperand());
  if (auto *element = dyn_cast<GetElementPtrInst>(&value)) {
    const DataLayout &layout = element->getDataLayout();
    Polynomial sum = of(*element->getPointerOperand());
    for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
      Value &index = *step.getOperand();
      if (StructType *record = step.getStructTypeOrNull())
        sum.add({}, layout.getStructLayout(record)->getElementOffset(
                        cast<ConstantInt>(index).getZExtValue()));
      else if (isWide(index))
        sum = sum + of(index) * Polynomial::of(step.getSequentialElementStride(layout));
      else
        return std::nullopt;
    }
    return sum;
  }
  auto *operation = dyn_cast<Instruction>(&value);
  if (!operation || !isWide(value) || !isa<BinaryOperator, CastInst>(value)) return std::nullopt;
  Value &first = *operation->getOperand(0);
  if (isa<SExtInst, ZExtInst, TruncInst>(value) && isWide(first)) return of(first);
  if (isa<CastInst>(value)) return std::nullopt;
  Value &second = *operation->getOperand(1);
  auto *count = dyn_cast<ConstantInt>(&second);
  unsigned opcode = operation->getOpcode();
  if (opcode == Instruction::Shl && count && count->getValue().ult(32))
    return of(first) * Polynomial::of(uint64_t{1} << count->getZExtValue());
  if (opcode != Instruction::Add && opcode != Instruction::Sub && opcode != Instruction::Mul)
    return std::nullopt;
  Polynomial left = of(first), right = of(second);
  if (opcode == Instruction::Mul) return left * right;
  return opcode == Instruction::Add ? left + right : left - right;
}

Value *Polynomials::emit(Emitter &emit, const Polynomial &polynomial) const {
  Term sum = emit.i32(0);
  for (const auto &[product, factor] : polynomial.terms) {
    Term term = emit.i32(factor);
    for (unsigned number : product) term = emit(atoms[number]).resize(32) * term;
    sum = term + sum;
  }
  return sum;
}

} // namespace cuport
