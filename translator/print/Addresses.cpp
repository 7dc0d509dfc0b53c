#include "translator/print/ExpressionPrinter.h"
#include "translator/support/HelperCalls.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport::print {

using Kind = CType::Kind;

/// A base, a constant number of bytes, and multiples of indices.
struct ExpressionPrinter::Address {
  Expr base;
  bool isObject = false; ///< `base` is a variable in memory, not a pointer to it.
  PointerTraits traits;
  int64_t offset = 0;
  SmallVector<std::pair<const Value *, int64_t>> indices;

  bool isResolved() const { return offset == 0 && indices.empty(); }
};

/// An lvalue.
struct ExpressionPrinter::Place {
  Expr value;
  Expr address;
};

ExpressionPrinter::Address ExpressionPrinter::decompose(const Value &pointer, bool isDefinition) {
  const auto *element = dyn_cast<GetElementPtrInst>(&pointer);
  if (element && (isDefinition || variables.isInlined(pointer))) {
    Address address = decompose(*element->getPointerOperand(), false);
    for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
      const auto *fixed = dyn_cast<ConstantInt>(step.getOperand());
      if (StructType *record = step.getStructTypeOrNull()) {
        address.offset += static_cast<int64_t>(
            layout.getStructLayout(record)->getElementOffset(fixed->getZExtValue()));
        continue;
      }
      auto stride = static_cast<int64_t>(step.getSequentialElementStride(layout));
      if (fixed)
        address.offset += fixed->getSExtValue() * stride;
      else if (stride != 0)
        address.indices.emplace_back(step.getOperand(), stride);
    }
    return address;
  }
  Address address;
  const auto *parameter = dyn_cast<Argument>(&pointer);
  address.isObject =
      isa<AllocaInst, GlobalVariable>(pointer) || (parameter && parameter->hasByValAttr());
  address.base = isa<ConstantData>(pointer) || variables.isInlined(pointer)
                     ? use(pointer)
                     : variable(variables.numberOf(pointer));
  const CType &type = *address.base.type;
  address.traits = {pointer.getType()->getPointerAddressSpace(), type.isConst, type.isVolatile,
                    mayAlias || type.mayAlias};
  return address;
}

/// Removes from `address` what is a whole number of elements of `stride` bytes. Nothing for zero.
std::optional<Expr> ExpressionPrinter::takeIndex(Address &address, uint64_t stride) {
  auto size = static_cast<int64_t>(stride);
  int64_t fixed = divideFloorSigned(address.offset, size);
  address.offset -= fixed * size;
  auto isWhole = [&](const auto &index) { return index.second % size == 0; };
  auto whole = to_vector(make_filter_range(address.indices, isWhole));
  erase_if(address.indices, isWhole);
  const CType *wide = types.number(Kind::Signed, 64), *plain = types.number(Kind::Signed, 32);
  auto literal = [&](int64_t number) { return integerLiteral(number, isInt<32>(number) ? plain : wide); };
  std::optional<Expr> sum;
  bool isAlone = fixed == 0 && whole.size() == 1;
  for (auto [value, scale] : whole) {
    const auto *extension = dyn_cast<CastInst>(value);
    Expr term;
    if (isAlone && scale == size && isa<SExtInst, ZExtInst>(value) && variables.isInlined(*value))
      term = useSigned(*extension->getOperand(0), isa<SExtInst>(value));
    else if (isAlone && scale == size && value->getType()->isIntegerTy(64))
      term = use(*value);
    else
      term = convert(useSigned(*value, true), wide);
    if (scale != size) term = combine(term, "*", literal(scale / size), Binding::Product, wide);
    sum = sum ? combine(*sum, "+", term, Binding::Sum, wide) : term;
  }
  if (fixed == 0) return sum;
  return sum ? combine(*sum, "+", literal(fixed), Binding::Sum, wide) : literal(fixed);
}

/// Follows elements and fields to the address; with `wanted`, on to a number that can hold that.
std::optional<ExpressionPrinter::Place> ExpressionPrinter::walk(Address address,
                                                                const CType *wanted) {
  auto pointerTo = [&](const CType *type) { return types.pointer(type, address.traits); };
  auto named = [&](const std::string &text, const CType *type) {
    return Place{{text, Binding::Primary, type}, {"&" + text, Binding::Unary, pointerTo(type)}};
  };
  auto element = [&](const Expr &first, const CType *type) {
    std::optional<Expr> index = takeIndex(address, type->size);
    Place place = named(first.within(Binding::Primary) + "[" + (index ? index->text : "0") + "]", type);
    place.address = index ? combine(first, "+", *index, Binding::Sum, nullptr) : first;
    place.address.type = first.type->kind == Kind::Pointer ? first.type : pointerTo(type);
    return place;
  };
  Place place = address.isObject ? named(address.base.text, address.base.type)
                                 : element(address.base, address.base.type->element);
  while (!address.isResolved() || wanted || place.value.type->kind == Kind::Array) {
    const CType *type = place.value.type;
    if (type->kind == Kind::Array) {
      place = element(place.value, type->element);
      continue;
    }
    auto field = find_if(type->fields, [&](const CType::Field &each) {
      return address.offset - each.offset < each.type->size;
    });
    if (field == type->fields.end()) break;
    address.offset -= static_cast<int64_t>(field->offset);
    bool isPointee = !address.isObject && place.address.text == address.base.text;
    place = named(isPointee ? address.base.within(Binding::Primary) + "->" + field->name
                            : place.value.text + "." + field->name,
                  field->type);
  }
  const CType *found = place.value.type;
  bool fits = !wanted || found == wanted ||
              (found->isInteger() && wanted->isInteger() && found->size == wanted->size &&
               found->lanes == wanted->lanes);
  return address.isResolved() && fits ? std::optional(place) : std::nullopt;
}

/// The address, by arithmetic on pointers to `unit` if that is whole, and otherwise on bytes.
Expr ExpressionPrinter::movedPointer(Address address, const CType *unit) {
  auto size = static_cast<int64_t>(unit->size);
  if (address.offset % size != 0 ||
      any_of(address.indices, [&](auto &index) { return index.second % size != 0; }))
    unit = types.byte();
  Expr base = address.base;
  if (address.isObject) base = {"&" + base.text, Binding::Unary, types.pointer(base.type, address.traits)};
  address.traits.mayAlias = true;
  if (base.type->element != unit) base = convert(base, types.pointer(unit, address.traits));
  std::optional<Expr> index = takeIndex(address, unit->size);
  return index ? combine(base, "+", *index, Binding::Sum, base.type) : base;
}

Expr ExpressionPrinter::addressOf(const Value &pointer, bool isDefinition) {
  Address address = decompose(pointer, isDefinition);
  if (!address.isObject && address.isResolved()) return address.base;
  if (auto place = walk(address, nullptr)) return place->address;
  return movedPointer(address, types.byte());
}

Expr ExpressionPrinter::accessed(const Instruction &access) {
  const auto *store = dyn_cast<StoreInst>(&access);
  Type *held = store ? store->getValueOperand()->getType() : access.getType();
  const CType *type = held->isIntegerTy(1) ? types.byte() : types.ofValue(*held);
  if (held->isPointerTy()) type = types.number(CType::Kind::Unsigned, 64);
  uint64_t alignment = (store ? store->getAlign() : cast<LoadInst>(access).getAlign()).value();
  Address address = decompose(*getLoadStorePointerOperand(&access), false);
  bool isPlain = alignment >= type->alignment && !(store && address.traits.isConst) &&
                 access.isVolatile() == address.traits.isVolatile;
  std::optional<Place> place = walk(address, type);
  if (place && isPlain) return place->value;

  if (place) type = place->value.type;
  if (!place) place = walk(address, nullptr);
  Expr pointer = place ? place->address : movedPointer(address, types.number(type->kind, type->bits()));
  std::string qualifiers = spaceNameOf(address.traits.space) + (access.isVolatile() ? " volatile " : " ");
  return {"*(" + qualifiers + types.view(type, alignment) + " *)" + pointer.within(Binding::Unary),
          Binding::Unary, type};
}

} // namespace cuport::print
