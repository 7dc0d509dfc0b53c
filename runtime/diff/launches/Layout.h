// What the bytes of an argument or a variable hold, and what their pointers lead to.
#pragma once

#include "runtime/diff/numbers/Scalar.h"

#include <memory>
#include <vector>

namespace cuport::diff {

class Layout {
public:
  /// `count` values, `stride` bytes apart.
  struct Field {
    std::string name;
    Scalar type = Scalar::U8;
    uint64_t offset = 0;
    uint64_t count = 1;
    uint64_t stride = 0;
    std::optional<size_t> pointee; ///< For a pointer to a known type: its entry in the table.
  };
  struct Entry {
    uint64_t size = 0;
    std::vector<Field> fields;
  };

  /// An unknown type.
  Layout() = default;
  explicit Layout(Scalar type);
  /// From the compiler's description; unknown if that is empty or makes no sense.
  static Layout parse(const std::string &text);
  /// From a C type such as `const float4 *`; what is not a built-in type is unknown.
  static Layout fromTypeName(std::string_view name);

  explicit operator bool() const { return table != nullptr; }
  const Entry &operator*() const { return (*table)[index]; }
  const Entry *operator->() const { return &**this; }
  /// What the pointer at `offset` in an array of this type leads to.
  Layout pointeeAt(uint64_t offset) const;
  /// Integers and bytes may hold an address too; only the other types rule it out.
  bool mayHoldPointers() const;

private:
  Layout(std::shared_ptr<const std::vector<Entry>> table, size_t index)
      : table(std::move(table)), index(index) {}

  std::shared_ptr<const std::vector<Entry>> table;
  size_t index = 0;
};

} // namespace cuport::diff
