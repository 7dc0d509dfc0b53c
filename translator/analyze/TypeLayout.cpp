#include "translator/analyze/TypeLayout.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr size_t kMaxFields = 256;
constexpr size_t kMaxTypes = 32;

struct Field {
  std::string name;
  std::string type;
  uint64_t offset = 0;
  uint64_t count = 1;
  uint64_t stride = 0;
  const DIType *pointee = nullptr;
};

/// Types that are compared otherwise than their definitions suggest.
StringRef specialName(const DIType &type) {
  return StringSwitch<StringRef>(type.getName())
      .Cases("cudaTextureObject_t", "cudaSurfaceObject_t", "handle")
      .Cases("__half", "_Float16", "__fp16", "f16")
      .Cases("__nv_bfloat16", "__bf16", "bf16")
      .Default("");
}

bool isPointer(const DIType &type) {
  return is_contained({dwarf::DW_TAG_pointer_type, dwarf::DW_TAG_reference_type,
                       dwarf::DW_TAG_rvalue_reference_type},
                      type.getTag());
}

/// Looks through typedefs, qualifiers and enumerations.
const DIType *stripped(const DIType *type) {
  while (type && specialName(*type).empty() && !isPointer(*type) &&
         type->getTag() != dwarf::DW_TAG_ptr_to_member_type) {
    if (const auto *derived = dyn_cast<DIDerivedType>(type))
      type = derived->getBaseType();
    else if (type->getTag() == dwarf::DW_TAG_enumeration_type)
      type = cast<DICompositeType>(type)->getBaseType();
    else
      break;
  }
  return type;
}

const DIType *elementOf(const DIType *type) {
  for (type = stripped(type); type && type->getTag() == dwarf::DW_TAG_array_type;)
    type = stripped(cast<DICompositeType>(type)->getBaseType());
  return type;
}

uint64_t sizeOf(const DIType &type) {
  return isPointer(type) || specialName(type) == "handle" ? 8 : type.getSizeInBits() / 8;
}

std::string scalarName(const DIType &type) {
  if (!specialName(type).empty()) return specialName(type).str();
  // A function's address, or a vtable's, is a number that each compiler makes up.
  if (isPointer(type)) {
    const DIType *pointee = stripped(cast<DIDerivedType>(type).getBaseType());
    return pointee && (isa<DISubroutineType>(pointee) || pointee->getName() == "__vtbl_ptr_type")
               ? "handle"
               : "pointer";
  }
  const auto *basic = dyn_cast<DIBasicType>(&type);
  if (!basic || !is_contained({1U, 2U, 4U, 8U}, sizeOf(type))) return "";
  const char *kind = basic->getEncoding() == dwarf::DW_ATE_float                 ? "f"
                     : basic->getSignedness() == DIBasicType::Signedness::Signed ? "i"
                                                                                 : "u";
  return kind + std::to_string(type.getSizeInBits());
}

std::string joined(const std::string &outer, StringRef inner) {
  return outer + (outer.empty() || inner.empty() ? "" : ".") + inner.str();
}

void flatten(const DIType *type, const std::string &name, uint64_t offset,
             std::vector<Field> &fields);

void flattenArray(const DIType &array, const std::string &name, uint64_t offset,
                  std::vector<Field> &fields) {
  const DIType *element = elementOf(&array);
  const uint64_t stride = element ? sizeOf(*element) : 0;
  const uint64_t count = stride == 0 ? 0 : sizeOf(array) / stride;
  std::vector<Field> inner;
  if (count != 0) flatten(element, name, offset, inner);
  for (Field &field : inner) {
    if (field.count == 1) field.stride = stride;
    if (field.count * field.stride == stride) {
      field.count *= count;
      fields.push_back(field);
      continue;
    }
    for (uint64_t i = 0; i < count && fields.size() <= kMaxFields; ++i, field.offset += stride)
      fields.push_back(field);
  }
}

void flattenRecord(const DICompositeType &record, const std::string &name, uint64_t offset,
                   std::vector<Field> &fields) {
  SmallVector<const DIDerivedType *> members;
  for (const DINode *element : record.getElements())
    if (const auto *member = dyn_cast<DIDerivedType>(element);
        member && !member->isStaticMember() && !member->isVirtual() &&
        is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance}, member->getTag()))
      members.push_back(member);
  // A union counts as the first of its largest members.
  if (record.getTag() == dwarf::DW_TAG_union_type && !members.empty())
    members = {*max_element(
        members, [](auto *a, auto *b) { return a->getSizeInBits() < b->getSizeInBits(); })};
  for (const DIDerivedType *member : members) {
    const uint64_t start = member->getOffsetInBits() / 8;
    const std::string path = joined(name, member->getName());
    if (!member->isBitField())
      flatten(member->getBaseType(), path, offset + start, fields);
    else
      fields.push_back({path, "u8", offset + start,
                        divideCeil(member->getOffsetInBits() + member->getSizeInBits(), 8) - start,
                        1});
  }
}

void flatten(const DIType *type, const std::string &name, uint64_t offset,
             std::vector<Field> &fields) {
  type = stripped(type);
  if (!type || fields.size() > kMaxFields) return;
  const auto *composite = dyn_cast<DICompositeType>(type);
  if (const std::string scalar = scalarName(*type); !scalar.empty())
    fields.push_back(
        {name, scalar, offset, 1, sizeOf(*type),
         scalar == "pointer" ? elementOf(cast<DIDerivedType>(type)->getBaseType()) : nullptr});
  else if (type->getTag() == dwarf::DW_TAG_array_type)
    flattenArray(*type, name, offset, fields);
  else if (composite && !composite->isForwardDecl())
    flattenRecord(*composite, name, offset, fields);
  else if (sizeOf(*type) != 0)
    fields.push_back({name, "u8", offset, sizeOf(*type), 1});
}

} // namespace

std::string layoutOf(const DIType *type) {
  if (!elementOf(type)) return "";
  SmallVector<const DIType *> types = {elementOf(type)};
  json::Array table;
  // The list grows as it is walked.
  for (size_t i = 0; i < types.size(); ++i) {
    std::vector<Field> fields;
    flatten(types[i], "", 0, fields);
    if (fields.size() > kMaxFields) fields.clear();
    json::Array described;
    for (const Field &field : fields) {
      json::Object object{{"type", field.type}};
      if (!field.name.empty()) object["name"] = field.name;
      if (field.offset != 0) object["offset"] = field.offset;
      if (field.count != 1) object["count"] = field.count, object["stride"] = field.stride;
      const size_t target = find(types, field.pointee) - types.begin();
      if (field.pointee && target < kMaxTypes) {
        if (target == types.size()) types.push_back(field.pointee);
        object["to"] = target;
      }
      described.push_back(std::move(object));
    }
    table.push_back(json::Object{{"size", sizeOf(*types[i])}, {"fields", std::move(described)}});
  }
  return formatv("{0}", json::Value(std::move(table)));
}

} // namespace cuport
