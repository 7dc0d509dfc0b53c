// The types of the printed program. The IR has lost signedness, pointee types and field names, so
// they come from debug info where it has them.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace llvm {
class DICompositeType;
class DIType;
class Type;
} // namespace llvm

namespace cuport::print {

struct CType {
  enum class Kind : uint8_t { Bool, Signed, Unsigned, Real, Pointer, Array, Struct };
  struct Field {
    std::string name;
    uint64_t offset = 0;
    const CType *type = nullptr;
    const llvm::DIType *declared = nullptr;
  };

  Kind kind = Kind::Bool;
  std::string name = {}; ///< Of a number, vector or struct.
  uint64_t size = 0;
  uint64_t alignment = 1;
  unsigned lanes = 1;
  const CType *element = nullptr; ///< Of a pointer or an array.
  unsigned space = 0;
  bool isConst = false; ///< What a pointer points to.
  bool isVolatile = false;
  bool mayAlias = false;
  std::vector<Field> fields = {};
  bool isCudaVector = false; ///< A struct that has the layout of OpenCL's vector of the same name.

  bool isInteger() const { return kind == Kind::Signed || kind == Kind::Unsigned; }
  bool isNumber() const { return isInteger() || kind == Kind::Real; }
  unsigned bits() const { return size * 8 / lanes; }
};

struct PointerTraits {
  unsigned space = 0;
  bool isConst = false;
  bool isVolatile = false;
  /// Exempt from C's type-based alias rules, which nvcc does not apply.
  bool mayAlias = true;
};

/// Makes each type once, so that equal types have equal addresses.
class CTypes {
public:
  /// `globalNames` holds what the program has defined at file scope.
  explicit CTypes(std::set<std::string> &globalNames) : globalNames(globalNames) {}

  const CType *number(CType::Kind kind, unsigned bits, unsigned lanes = 1);
  const CType *boolean() { return number(CType::Kind::Bool, 8); }
  const CType *byte() { return number(CType::Kind::Unsigned, 8); }
  const CType *withSign(const CType *integer, bool isSigned);
  const CType *pointer(const CType *pointee, PointerTraits traits);
  const CType *array(const CType *element, uint64_t count);
  /// A struct of which only the size and alignment are known.
  const CType *opaque(uint64_t size, uint64_t alignment);
  /// A struct of these numbers, which leave no padding.
  const CType *record(llvm::ArrayRef<const CType *> numbers);
  /// The number or vector type that OpenCL C spells so, or null.
  const CType *named(llvm::StringRef name);

  /// Integers are unsigned, a vector of i1 is one of int, and a pointer points to bytes.
  const CType *ofValue(const llvm::Type &type);
  /// How memory holds the source's type: a pointer as ulong, a bool as uchar. Null if unknown.
  const CType *ofSource(const llvm::DIType *type);
  /// The source's pointer or reference type, in `space`; null if it is neither.
  const CType *ofSourcePointer(const llvm::DIType *type, unsigned space, bool mayAlias);

  /// A declaration of `name`, or with no name the type as a cast spells it.
  std::string spell(const CType *type, const std::string &name = {});
  /// The name of a number or vector type that may alias any other, and has only this alignment.
  std::string view(const CType *type, uint64_t alignment);
  /// The typedefs and structs that have been spelled.
  std::string definitions() const;
  /// A field of this struct has its address taken, or is written alone where other threads see it.
  /// OpenCL's vectors allow neither.
  void noteTakenApart(const CType *record) { takenApart.insert(record); }
  /// `code` with OpenCL's own vector types in place of the structs for which they can stand.
  std::string withVectors(llvm::StringRef code) const;
  bool usesDouble() const { return hasSpelledDouble; }

private:
  const CType *intern(const std::string &key, CType type);
  const CType *ofComposite(const llvm::DICompositeType &source, llvm::StringRef alias);
  void addFields(CType &record, const llvm::DICompositeType &source, uint64_t start);
  std::string define(const CType *record);

  std::set<std::string> &globalNames;
  std::map<std::string, CType> interned;
  llvm::DenseMap<const llvm::DIType *, const CType *> composites;
  llvm::DenseMap<const CType *, std::string> definedRecords;
  std::set<std::string> definedViews;
  /// Each with its struct, if it defines one.
  std::vector<std::pair<const CType *, std::string>> texts;
  std::set<const CType *> takenApart;
  bool hasSpelledDouble = false;
};

} // namespace cuport::print
