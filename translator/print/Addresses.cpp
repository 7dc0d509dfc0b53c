#include "translator/print/ExpressionPrinter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = CType::Kind;

bool isNoArray(const CType &type) { return type.kind != Kind::Array; }

bool isIndexed(const Value &pointer) {
  const auto *parameter = dyn_cast<Argument>(&pointer);
  bool isAdded = parameter && asHiddenParameter(*parameter);
  auto hasIndex = [&](const User *user) {
    const auto *element = dyn_cast<GetElementPtrInst>(user);
    if (element && element->getName().starts_with("arrayidx") &&
        !(element->getSourceElementType()->isArrayTy() && !isAdded))
      return true;
    // `p++` says nothing.
    return element &&
           !(element->hasOneUse() && isa<StoreInst>(element->user_back()) &&
             element->user_back()->getOperand(0) == element) &&
           !(element->getSourceElementType()->isIntegerTy(8) && element->hasAllConstantIndices()) &&
           (!isa<Constant>(element->getOperand(1)) ||
            !cast<Constant>(element->getOperand(1))->isNullValue());
  };
  const auto *load = dyn_cast<LoadInst>(&pointer);
  if (!load || !isPlainVariable(*load->getPointerOperand()))
    return any_of(pointer.users(), hasIndex);
  return any_of(load->getPointerOperand()->users(),
                [&](const User *each) { return any_of(each->users(), hasIndex); });
}

} // namespace

/// A base, a constant number of bytes, and multiples of indices.
struct ExpressionPrinter::Address {
  Expr base;
  bool isObject = false;    ///< `base` is a variable in memory, not a pointer to it.
  bool isIndexed = true;    ///< The source takes `base` as an array, and not as one value.
  bool isSubscript = false; ///< The source wrote `&a[i]`, and not `a + i`.
  PointerTraits traits;
  int64_t offset = 0;
  SmallVector<std::pair<const Value *, int64_t>> indices;

  bool isResolved() const { return offset == 0 && indices.empty(); }
};

/// An lvalue.
struct ExpressionPrinter::Place {
  Expr value;
  Expr address;
  const CType *whole = nullptr;     ///< Of a field: its struct.
  const DIType *declared = nullptr; ///< Of a field.
};

ExpressionPrinter::Address ExpressionPrinter::decompose(const Value &pointer, bool isDefinition) {
  const auto *element = dyn_cast<GetElementPtrInst>(&pointer);
  if (element && (isDefinition || variables.isInlined(pointer))) {
    Address address = decompose(*element->getPointerOperand(), false);
    address.isSubscript =
        style.audience == Audience::People && element->getName().starts_with("arrayidx");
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
  address.isObject = isa<AllocaInst, GlobalVariable>(pointer) ||
                     (parameter && parameter->hasPointeeInMemoryValueAttr());
  address.isIndexed = style.audience == Audience::Runtime || isIndexed(pointer);
  address.base = isa<ConstantData>(pointer) || variables.isInlined(pointer)
                     ? use(pointer)
                     : variable(variables.numberOf(pointer));
  const CType &type = *address.base.type;
  address.traits = {pointer.getType()->getPointerAddressSpace(), type.isConst, type.isVolatile,
                    style.mayAlias || type.mayAlias};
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
  auto literal = [&](int64_t number) {
    return integerLiteral(number, isInt<32>(number) ? plain : wide);
  };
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
    if (isAlone && scale == size && term.bound) term = Expr(*term.plain);
    // One cast around a sum of work-item ids, and not one on each.
    if (term.wide && StringRef(term.text).count("(uint)") > 1)
      term = convert(*term.wide, term.type);
    if (scale != size) term = combine(term, "*", literal(scale / size), Binding::Product, wide);
    if (sum) dropImpliedCasts(*sum, term);
    sum = sum ? combine(*sum, "+", term, Binding::Sum, wide) : term;
  }
  if (fixed == 0) return sum;
  if (sum && fixed < 0 && isInt<31>(fixed))
    return combine(*sum, "-", literal(-fixed), Binding::Sum, wide);
  return sum ? combine(*sum, "+", literal(fixed), Binding::Sum, wide) : literal(fixed);
}

/// Follows elements and fields to the outermost part at the address that is wanted.
std::optional<ExpressionPrinter::Place>
ExpressionPrinter::walk(Address address, function_ref<bool(const CType &)> isWanted) {
  auto pointerTo = [&](const CType *type) { return types.pointer(type, address.traits); };
  auto named = [&](const std::string &text, const CType *type) {
    return Place{{text, Binding::Primary, type}, {"&" + text, Binding::Unary, pointerTo(type)}};
  };
  auto element = [&](const Expr &first, const CType *type) {
    std::optional<Expr> index = takeIndex(address, type->size);
    Place place =
        named(first.within(Binding::Primary) + "[" + (index ? index->text : "0") + "]", type);
    if (!index || !address.isSubscript)
      place.address = index ? combine(first, "+", *index, Binding::Sum, nullptr) : first;
    place.address.type = first.type->kind == Kind::Pointer ? first.type : pointerTo(type);
    return place;
  };
  Place place = address.isObject ? named(address.base.text, address.base.type)
                                 : element(address.base, address.base.type->element);
  bool isPointee =
      !address.isObject && !address.isIndexed && place.address.text == address.base.text;
  if (isPointee)
    place.value = {"*" + address.base.within(Binding::Unary), Binding::Unary, place.value.type};
  for (; !address.isResolved() || !isWanted(*place.value.type); isPointee = false) {
    const CType *type = place.value.type;
    if (type->kind == Kind::Array) {
      place = element(place.value, type->element);
      continue;
    }
    auto field = find_if(type->fields, [&](const CType::Field &each) {
      return address.offset - each.offset < each.type->size;
    });
    if (field == type->fields.end()) return std::nullopt;
    address.offset -= static_cast<int64_t>(field->offset);
    place = named(isPointee ? address.base.within(Binding::Primary) + "->" + field->name
                            : place.value.text + "." + field->name,
                  field->type);
    place.whole = type;
    place.declared = field->declared;
  }
  return place;
}

/// The address, by arithmetic on pointers to `unit` if that is whole, and otherwise on bytes.
Expr ExpressionPrinter::movedPointer(Address address, const CType *unit) {
  auto size = static_cast<int64_t>(unit->size);
  if (address.offset % size != 0 ||
      any_of(address.indices, [&](auto &index) { return index.second % size != 0; }))
    unit = types.byte();
  Expr base = address.base;
  if (address.isObject)
    base = {"&" + base.text, Binding::Unary, types.pointer(base.type, address.traits)};
  address.traits.mayAlias = true;
  if (base.type->element != unit) base = convert(base, types.pointer(unit, address.traits));
  std::optional<Expr> index = takeIndex(address, unit->size);
  return index ? combine(base, "+", *index, Binding::Sum, base.type) : base;
}

Expr ExpressionPrinter::addressOf(const Value &pointer, bool isDefinition) {
  Address address = decompose(pointer, isDefinition);
  if (!address.isObject && address.isResolved()) return address.base;
  if (auto place = walk(address, isNoArray)) return addressOf(*place);
  return movedPointer(address, types.byte());
}

Expr ExpressionPrinter::addressOf(const Place &place) {
  types.noteTakenApart(place.whole);
  return place.address;
}

/// `((T *)base)[i]`, if the address has that form.
std::optional<ExpressionPrinter::Place>
ExpressionPrinter::elementAs(Address address, const CType *type, bool isWritten) {
  auto size = static_cast<int64_t>(type->size);
  if (style.audience != Audience::People || address.offset % size != 0 ||
      address.indices.size() > 1 || (!address.indices.empty() && address.indices[0].second != size))
    return std::nullopt;
  Address start{address.base, address.isObject, true, false, address.traits};
  std::optional<Place> first = walk(start, isNoArray);
  if (!first || (address.isResolved() && first->value.type != types.byte())) return std::nullopt;
  address.traits = {address.traits.space, address.traits.isConst && !isWritten, false, true};
  address.base = convert(first->address, types.pointer(type, address.traits));
  address.isIndexed = !address.isResolved();
  address.isObject = false;
  return walk(address, [&](const CType &each) { return &each == type; });
}

ExpressionPrinter::Place ExpressionPrinter::accessed(const Instruction &access) {
  const auto *store = dyn_cast<StoreInst>(&access);
  Type *held = store ? store->getValueOperand()->getType() : access.getType();
  const CType *type = held->isIntegerTy(1) ? types.byte() : types.ofValue(*held);
  if (held->isPointerTy()) type = types.number(CType::Kind::Unsigned, 64);
  uint64_t alignment = (store ? store->getAlign() : cast<LoadInst>(access).getAlign()).value();
  Address address = decompose(*getLoadStorePointerOperand(&access), false);
  bool isPlain = alignment >= type->alignment && !(store && address.traits.isConst) &&
                 access.isVolatile() == address.traits.isVolatile;
  // A number of the same size will do, since its bits can be taken as another's.
  std::optional<Place> place = walk(address, [&](const CType &each) {
    return each.isNumber() && each.size == type->size && each.lanes == type->lanes;
  });
  // A store to one lane of a vector rewrites the others, which other threads may be writing.
  if (place && (!isPlain || (store && address.traits.space != kPrivateSpace)))
    types.noteTakenApart(place->whole);
  if (place && isPlain) return *place;
  if (!place && alignment >= type->alignment && !access.isVolatile())
    if (auto element = elementAs(address, type, store)) return *element;

  if (place) type = place->value.type;
  if (!place) place = walk(address, isNoArray);
  Expr pointer =
      place ? addressOf(*place) : movedPointer(address, types.number(type->kind, type->bits()));
  std::string qualifiers =
      address.traits.space == kPrivateSpace ? "" : spaceNameOf(address.traits.space) + " ";
  if (access.isVolatile()) qualifiers += "volatile ";
  if (pointer.uncast) pointer = Expr(*pointer.uncast);
  return {{"*(" + qualifiers + types.view(type, alignment) + " *)" + pointer.within(Binding::Unary),
           Binding::Unary, type},
          {}};
}

Expr ExpressionPrinter::load(const LoadInst &load) {
  if (isPlainVariable(*load.getPointerOperand()))
    return variable(variables.numberOf(*load.getPointerOperand()));
  Place found = accessed(load);
  Expr place = found.value;
  const CType *type = types.ofValue(*load.getType());
  if (style.audience == Audience::People && type->kind == Kind::Pointer)
    if (const CType *declared = types.ofSourcePointer(found.declared, type->space, true))
      type = declared;
  if ((place.type->kind == Kind::Real) != (type->kind == Kind::Real))
    place = reinterpret(place, type->isNumber() ? type : types.number(Kind::Unsigned, 64));
  return type->kind == Kind::Pointer ? convert(place, type) : place;
}

std::string ExpressionPrinter::store(const StoreInst &store) {
  const SaveAndRestore<const DILocation *> inside(position, store.getDebugLoc());
  const Value *value = store.getValueOperand();
  if (isPlainVariable(*store.getPointerOperand()))
    return assignment(*store.getPointerOperand(), *value);
  Expr place = accessed(store).value;
  bool needsReal = place.type->kind == Kind::Real;
  if (const auto *bits = dyn_cast<ConstantInt>(value); bits && needsReal)
    value = ConstantFP::get(
        store.getContext(),
        APFloat(bits->getBitWidth() == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble(),
                bits->getValue()));
  Expr printed = use(*value);
  if (printed.type->kind == Kind::Pointer)
    printed = convert(printed, types.number(Kind::Unsigned, 64));
  return assignment(place, needsReal != (printed.type->kind == Kind::Real)
                               ? reinterpret(printed, place.type)
                               : printed);
}

/// `pointer`, as one to `type`'s element if the source has such a thing at that address.
Expr ExpressionPrinter::pointerAs(const Value &pointer, const CType &type) {
  if (isa<ConstantData>(pointer)) return use(pointer);
  auto place =
      walk(decompose(pointer, false), [&](const CType &each) { return &each == type.element; });
  return place ? addressOf(*place) : use(pointer);
}

Expr ExpressionPrinter::structAt(const Value &pointer, const CType *type, bool isWritten) {
  Address address = decompose(pointer, false);
  if (auto place = walk(address, [&](const CType &each) { return &each == type; });
      place && !(isWritten && address.traits.isConst))
    return place->value;
  if (auto element = elementAs(address, type, isWritten)) return element->value;
  Expr cast = convert(use(pointer), types.pointer(type, {address.traits.space}));
  return {"*" + cast.within(Binding::Unary), Binding::Unary, type};
}

std::string ExpressionPrinter::copy(const MemCpyInst &copy) {
  uint64_t size = cast<ConstantInt>(copy.getLength())->getZExtValue();
  // A variable has the alignment of its type, whatever is known of this access.
  auto allows = [&](const Value &end, MaybeAlign known, const CType &type) {
    Address address = decompose(end, false);
    return known.valueOrOne() >= type.alignment ||
           (address.isObject && walk(address, [&](const CType &each) { return &each == &type; }));
  };
  auto fits = [&](const CType &each) {
    return each.kind == Kind::Struct && each.size == size &&
           allows(*copy.getRawDest(), copy.getDestAlign(), each) &&
           allows(*copy.getRawSource(), copy.getSourceAlign(), each);
  };
  std::optional<Place> place = walk(decompose(*copy.getRawDest(), false), fits);
  if (!place) place = walk(decompose(*copy.getRawSource(), false), fits);
  uint64_t alignment =
      std::min(copy.getDestAlign().valueOrOne(), copy.getSourceAlign().valueOrOne()).value();
  const CType *type = place ? place->value.type : types.opaque(size, MinAlign(alignment, size));
  return structAt(*copy.getRawDest(), type, true).text + " = " +
         structAt(*copy.getRawSource(), type, false).text;
}

std::string ExpressionPrinter::literal(const CallInst &call) {
  const Value &target = *call.getArgOperand(0);
  SmallVector<const CType *> given;
  for (const Value *field : drop_begin(call.args()))
    given.push_back(types.ofValue(*field->getType()));
  const CType *type = types.record(given);
  auto isAlike = [](const CType::Field &left, const CType::Field &right) {
    return left.offset == right.offset && left.type->isNumber() &&
           left.type->size == right.type->size && left.type->isInteger() == right.type->isInteger();
  };
  Address address = decompose(target, false);
  uint64_t alignment = call.getParamAlign(0).valueOrOne().value();
  if (auto place = walk(address, [&](const CType &each) {
        return each.size == type->size && (address.isObject || each.alignment <= alignment) &&
               std::ranges::equal(each.fields, type->fields, isAlike);
      }))
    type = place->value.type;
  SmallVector<std::string> fields;
  for (auto [value, field] : zip(drop_begin(call.args()), type->fields))
    fields.push_back(implicitly(use(*value), field.type).text);
  return structAt(target, type, true).text + " = (" + types.spell(type) + "){" +
         join(fields, ", ") + "}";
}

} // namespace cuport::print
