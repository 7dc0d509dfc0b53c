#include "translator/print/CTypes.h"

#include "translator/print/Names.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Diagnostics.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = CType::Kind;

bool isPointerTag(unsigned tag) {
  return tag == dwarf::DW_TAG_pointer_type || tag == dwarf::DW_TAG_reference_type ||
         tag == dwarf::DW_TAG_rvalue_reference_type;
}

/// Looks through typedefs and qualifiers, and notes the qualifiers.
const DIType *stripped(const DIType *type, PointerTraits &traits) {
  while (const auto *derived = dyn_cast_or_null<DIDerivedType>(type)) {
    unsigned tag = derived->getTag();
    if (isPointerTag(tag) || tag == dwarf::DW_TAG_ptr_to_member_type) break;
    traits.isConst |= tag == dwarf::DW_TAG_const_type;
    traits.isVolatile |= tag == dwarf::DW_TAG_volatile_type;
    type = derived->getBaseType();
  }
  return type;
}

const DIType *stripped(const DIType *type) {
  PointerTraits ignored;
  return stripped(type, ignored);
}

/// The innermost typedef's name for a struct, if that has none or was defined in the typedef.
StringRef aliasOf(const DIType *type) {
  const DIType *record = stripped(type);
  StringRef alias;
  for (const DIType *end = stripped(type); type != end;
       type = cast<DIDerivedType>(type)->getBaseType())
    if (type->getTag() == dwarf::DW_TAG_typedef && record &&
        (record->getName().empty() ||
         record->getName().trim('_').equals_insensitive(type->getName())))
      alias = type->getName();
  return alias;
}

Kind kindOf(const DIBasicType &type) {
  if (type.getEncoding() == dwarf::DW_ATE_float && type.getSizeInBits() >= 32) return Kind::Real;
  return type.getSignedness() == DIBasicType::Signedness::Signed ? Kind::Signed : Kind::Unsigned;
}

} // namespace

const CType *CTypes::intern(const std::string &key, CType type) {
  return &interned.try_emplace(key, std::move(type)).first->second;
}

const CType *CTypes::number(Kind kind, unsigned bits, unsigned lanes) {
  std::string name = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
  if (kind == Kind::Unsigned) name.insert(0, "u");
  if (kind == Kind::Real) name = bits == 32 ? "float" : "double";
  if (kind == Kind::Bool) name = "bool";
  if (lanes > 1) name += std::to_string(lanes);
  uint64_t size = uint64_t{bits} / 8 * lanes;
  return intern(name, {kind, name, size, size, lanes});
}

const CType *CTypes::withSign(const CType *integer, bool isSigned) {
  return number(isSigned ? Kind::Signed : Kind::Unsigned, integer->bits(), integer->lanes);
}

const CType *CTypes::pointer(const CType *pointee, PointerTraits traits) {
  traits.mayAlias &= pointee->isNumber() && pointee->size > 1;
  return intern(formatv("{0}*{1}{2}{3}{4}", static_cast<const void *>(pointee),
                        spaceNameOf(traits.space), traits.isConst, traits.isVolatile,
                        traits.mayAlias),
                {Kind::Pointer, "", 8, 8, 1, pointee, traits.space, traits.isConst,
                 traits.isVolatile, traits.mayAlias});
}

const CType *CTypes::array(const CType *element, uint64_t count) {
  return intern(formatv("{0}[{1}", static_cast<const void *>(element), count),
                {Kind::Array, "", element->size * count, element->alignment, 1, element});
}

const CType *CTypes::opaque(uint64_t size, uint64_t alignment) {
  size = alignTo(std::max<uint64_t>(size, 1), alignment);
  return intern(formatv("{0}@{1}", size, alignment),
                {Kind::Struct, "bytes" + std::to_string(size), size, alignment});
}

const CType *CTypes::record(ArrayRef<const CType *> numbers) {
  CType type{Kind::Struct, "tuple"};
  for (const CType *number : numbers) {
    type.name += "_" + number->name;
    type.fields.push_back({"s" + std::to_string(type.fields.size()), type.size, number});
    type.size += number->size;
    type.alignment = std::max(type.alignment, number->alignment);
  }
  return intern(type.name, type);
}

const CType *CTypes::named(StringRef name) {
  StringRef scalar = name.rtrim("0123456789");
  unsigned lanes = 1;
  name.drop_front(scalar.size()).getAsInteger(10, lanes);
  if (name == "bool") return boolean();
  for (Kind kind : {Kind::Signed, Kind::Unsigned, Kind::Real})
    for (unsigned bits = kind == Kind::Real ? 32 : 8; bits <= 64; bits *= 2)
      if (number(kind, bits)->name == scalar) return number(kind, bits, lanes);
  return nullptr;
}

const CType *CTypes::ofValue(const Type &type) {
  const auto *vector = dyn_cast<FixedVectorType>(&type);
  unsigned lanes = vector ? vector->getNumElements() : 1;
  unsigned bits = type.getScalarSizeInBits();
  if (type.isPointerTy()) return pointer(byte(), {type.getPointerAddressSpace()});
  if (type.isIntOrIntVectorTy(1)) return vector ? number(Kind::Signed, 32, lanes) : boolean();
  if (type.isIntOrIntVectorTy() && is_contained({8U, 16U, 32U, 64U}, bits))
    return number(Kind::Unsigned, bits, lanes);
  if (type.getScalarType()->isFloatTy() || type.getScalarType()->isDoubleTy()) {
    hasSpelledDouble |= bits == 64;
    return number(Kind::Real, bits, lanes);
  }
  internalError(formatv("OpenCL C has no type for {0}", type));
}

const CType *CTypes::ofSource(const DIType *type) {
  StringRef alias = aliasOf(type);
  type = stripped(type);
  if (!type) return nullptr;
  if (isPointerTag(type->getTag())) return number(Kind::Unsigned, 64);
  if (const auto *composite = dyn_cast<DICompositeType>(type)) {
    if (!composites.contains(type)) {
      const CType *made = ofComposite(*composite, alias);
      composites[type] = made;
    }
    return composites[type];
  }
  const auto *basic = dyn_cast<DIBasicType>(type);
  uint64_t bits = type->getSizeInBits();
  if (!basic || !is_contained({8U, 16U, 32U, 64U}, bits)) return nullptr;
  return number(kindOf(*basic), bits);
}

const CType *CTypes::ofSourcePointer(const DIType *type, unsigned space, bool mayAlias) {
  type = stripped(type);
  if (!type || !isPointerTag(type->getTag())) return nullptr;
  PointerTraits traits{space, false, false, mayAlias};
  const DIType *base = cast<DIDerivedType>(type)->getBaseType();
  stripped(base, traits);
  const CType *pointee = ofSource(base);
  // An element of an array is reached as that element's own type, which could not alias others.
  while (mayAlias && pointee && pointee->kind == Kind::Array) pointee = pointee->element;
  return pointer(pointee ? pointee : byte(), traits);
}

const CType *CTypes::ofComposite(const DICompositeType &source, StringRef alias) {
  if (source.getTag() == dwarf::DW_TAG_enumeration_type) return ofSource(source.getBaseType());
  if (source.getTag() == dwarf::DW_TAG_array_type) {
    const CType *type = ofSource(source.getBaseType());
    DINodeArray extents = source.getElements();
    for (unsigned i = extents.size(); type && i-- > 0;) {
      auto *count = dyn_cast_if_present<ConstantInt *>(cast<DISubrange>(extents[i])->getCount());
      if (!count || count->getSExtValue() <= 0) return nullptr;
      type = array(type, count->getZExtValue());
    }
    return type;
  }
  if (source.isForwardDecl() || source.getSizeInBits() == 0) return nullptr;
  CType record{Kind::Struct,
               readableFunctionName(withoutScopes(alias.empty() ? source.getName() : alias)),
               source.getSizeInBits() / 8};
  // Clang makes a lambda a class.
  if (record.name.empty())
    record.name = source.getTag() == dwarf::DW_TAG_class_type ? "lambda" : "record";
  addFields(record, source, 0);
  record.alignment = std::max<uint64_t>(record.alignment, source.getAlignInBytes());
  if (record.size % record.alignment != 0) return opaque(record.size, 1);
  const CType *vector = isLibraryScope(source) ? named(record.name) : nullptr;
  record.isCudaVector = vector && (vector->lanes == 2 || vector->lanes == 4) &&
                        vector->size == record.size && vector->alignment == record.alignment &&
                        vector->lanes == record.fields.size();
  // The same struct in several instances of a template is defined once.
  std::string key = formatv("struct {0} {1} {2}", record.name, record.size, record.alignment);
  for (const CType::Field &field : record.fields)
    key += formatv(" {0} {1} {2}", field.name, field.offset, static_cast<const void *>(field.type));
  return intern(key, std::move(record));
}

/// Bit-fields, misaligned fields and all but the first member of a union are left as padding.
void CTypes::addFields(CType &record, const DICompositeType &source, uint64_t start) {
  for (const DINode *element : source.getElements()) {
    const auto *member = dyn_cast<DIDerivedType>(element);
    if (!member || member->isStaticMember() || member->isVirtual()) continue;
    uint64_t offset = start + member->getOffsetInBits() / 8;
    if (member->getTag() == dwarf::DW_TAG_inheritance)
      addFields(record, *cast<DICompositeType>(stripped(member->getBaseType())), offset);
    const CType *type =
        member->getTag() == dwarf::DW_TAG_member ? ofSource(member->getBaseType()) : nullptr;
    if (!type || member->isBitField() || offset % type->alignment != 0) continue;
    record.alignment = std::max(record.alignment, type->alignment);
    uint64_t end =
        record.fields.empty() ? 0 : record.fields.back().offset + record.fields.back().type->size;
    if (offset < end || offset + type->size > record.size) continue;
    std::set<std::string> taken;
    for (const CType::Field &field : record.fields) taken.insert(field.name);
    record.fields.push_back(
        {claimName(legalName(member->getName()), taken), offset, type, member->getBaseType()});
  }
}

std::string CTypes::define(const CType *record) {
  if (definedRecords.contains(record)) return definedRecords[record];
  std::string body;
  uint64_t end = 0, alignment = 1;
  auto pad = [&](uint64_t offset, uint64_t natural) {
    if (alignTo(end, natural) != offset)
      body += formatv("  uchar cuport_bytes{0}[{1}];\n", end, offset - end);
  };
  for (const CType::Field &field : record->fields) {
    pad(field.offset, field.type->alignment);
    const DIType *declared = stripped(field.declared);
    body += "  " + spell(field.type, field.name) +
            (declared && isPointerTag(declared->getTag()) ? "; // A pointer.\n" : ";\n");
    end = field.offset + field.type->size;
    alignment = std::max(alignment, field.type->alignment);
  }
  pad(record->size, record->alignment);
  std::string name = claimName(legalGlobalName(record->name), globalNames);
  std::string aligned =
      alignment < record->alignment ? formatv(", aligned({0})", record->alignment).str() : "";
  texts.emplace_back(record, "typedef struct __attribute__((may_alias" + aligned + ")) {\n" + body +
                                 "} " + name + ";\n\n");
  return definedRecords[record] = name;
}

std::string CTypes::view(const CType *type, uint64_t alignment) {
  std::string plain = spell(type);
  if (type->size == 1) return plain;
  bool isAligned = alignment >= type->alignment;
  std::string name = (isAligned ? "any_" : "unaligned_") + plain;
  if (definedViews.insert(name).second)
    texts.emplace_back(nullptr, formatv("typedef {0} __attribute__((may_alias{1})) {2};\n\n", plain,
                                        isAligned ? "" : ", aligned(1)", name));
  return name;
}

std::string CTypes::definitions() const {
  std::string text;
  for (const auto &[record, definition] : texts)
    if (!record || !record->isCudaVector || takenApart.contains(record)) text += definition;
  return text;
}

std::string CTypes::withVectors(StringRef code) const {
  StringMap<StringRef> vectors;
  for (const CType *record : make_first_range(texts))
    if (record && record->isCudaVector && !takenApart.contains(record))
      vectors[definedRecords.at(record)] = record->name;
  if (vectors.empty()) return code.str();
  std::string text;
  SmallVector<char> closers; // Of the braces that are open.
  for (size_t literalStart = StringRef::npos; !code.empty();) {
    StringRef token =
        code.starts_with("//")
            ? code.take_until([](char letter) { return letter == '\n'; })
            : code.take_while([](char letter) { return isAlnum(letter) || letter == '_'; });
    if (token.empty()) token = code.take_front(std::max<size_t>(literalLength(code), 1));
    code = code.drop_front(token.size());
    if (auto vector = vectors.find(token); vector != vectors.end()) {
      text += vector->second;
      if (code.starts_with("){")) literalStart = text.size() + 1;
    } else if (token == "{") {
      closers.push_back(text.size() == literalStart ? ')' : '}');
      text += closers.back() == ')' ? '(' : '{';
    } else {
      text += token == "}" ? std::string(1, closers.pop_back_val()) : token.str();
    }
  }
  return text;
}

std::string CTypes::spell(const CType *type, const std::string &name) {
  if (type->kind == Kind::Array)
    return spell(type->element,
                 name + "[" + std::to_string(type->size / type->element->size) + "]");
  if (type->kind == Kind::Pointer) {
    std::string qualifiers = type->space == kPrivateSpace ? "" : spaceNameOf(type->space) + " ";
    qualifiers +=
        std::string(type->isConst ? "const " : "") + (type->isVolatile ? "volatile " : "");
    if (type->mayAlias) return qualifiers + view(type->element, type->element->size) + " *" + name;
    bool isToArray = type->element->kind == Kind::Array;
    return qualifiers + spell(type->element, isToArray ? "(*" + name + ")" : "*" + name);
  }
  hasSpelledDouble |= type->kind == Kind::Real && type->bits() == 64;
  return (type->kind == Kind::Struct ? define(type) : type->name) + (name.empty() ? "" : " ") +
         name;
}

} // namespace cuport::print
