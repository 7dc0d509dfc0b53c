#include "runtime/diff/launches/Layout.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

namespace cuport::diff {
namespace {

using Table = std::vector<Layout::Entry>;

constexpr uint64_t kMaxTypeBytes = uint64_t{1} << 48;

Layout::Entry arrayOf(Scalar type, uint64_t count) {
  return {count * sizeOf(type), {{.type = type, .count = count, .stride = sizeOf(type)}}};
}

/// Fields lie inside the type and are aligned; a packed struct is left unknown.
bool isSound(const Layout::Entry &entry) {
  return entry.size != 0 && entry.size < kMaxTypeBytes && !entry.fields.empty() &&
         std::ranges::all_of(
             entry.fields,
             [&](const Layout::Field &field) {
               const uint64_t size = sizeOf(field.type);
               return (entry.size | field.offset | field.stride) % size == 0 && field.count != 0 &&
                      field.stride != 0 && field.offset < entry.size &&
                      field.count - 1 <= (entry.size - field.offset - size) / field.stride;
             });
}

std::optional<Layout::Entry> builtIn(std::string name) {
  // A trailing number is a vector's length here, not a width in bits as in NumPy's `float16`.
  const size_t digits = name.find_last_not_of("0123456789") + 1;
  const std::string length = name.substr(digits);
  if (length == "1" || length == "2" || length == "3" || length == "4" || length == "8" ||
      length == "16")
    if (const std::optional<Scalar> type = parseScalar(name.substr(0, digits)))
      return arrayOf(*type, std::stoul(length));
  if (const std::optional<Scalar> type = parseScalar(name)) return arrayOf(*type, 1);
  return std::nullopt;
}

} // namespace

Layout::Layout(Scalar type) : table(std::make_shared<Table>(Table{arrayOf(type, 1)})) {}

Layout Layout::parse(const std::string &text) {
  if (text.empty()) return {};
  Table table;
  try {
    for (const nlohmann::json &type : nlohmann::json::parse(text)) {
      Entry &entry = table.emplace_back(Entry{type.at("size").get<uint64_t>()});
      for (const nlohmann::json &field : type.at("fields")) {
        const std::optional<Scalar> scalar = parseScalar(field.at("type").get<std::string>());
        if (!scalar) return {};
        entry.fields.push_back(
            {field.value("name", ""), *scalar, field.value("offset", uint64_t{0}),
             field.value("count", uint64_t{1}), field.value("stride", uint64_t{sizeOf(*scalar)})});
        if (field.contains("to")) entry.fields.back().pointee = field.at("to").get<size_t>();
      }
    }
  } catch (const nlohmann::json::exception &) {
    return {};
  }
  for (Entry &entry : table)
    for (Field &field : entry.fields)
      if (field.pointee && (*field.pointee >= table.size() || !isSound(table[*field.pointee])))
        field.pointee.reset();
  if (table.empty() || !isSound(table.front())) return {};
  return {std::make_shared<Table>(std::move(table)), 0};
}

Layout Layout::fromTypeName(std::string_view name) {
  Table table;
  std::string words(name);
  for (char &letter : words) {
    if (letter != '*') continue;
    letter = ' ';
    table.push_back(arrayOf(Scalar::Pointer, 1));
    table.back().fields[0].pointee = table.size();
  }
  std::istringstream stream(words);
  std::string base;
  for (std::string word; stream >> word;)
    if (word != "const" && word != "volatile" && word.find("restrict") == std::string::npos)
      base += (base.empty() ? "" : " ") + word;
  if (const std::optional<Entry> entry = builtIn(base))
    table.push_back(*entry);
  else if (table.empty())
    return {};
  else
    table.back().fields[0].pointee.reset();
  return {std::make_shared<Table>(std::move(table)), 0};
}

Layout Layout::pointeeAt(uint64_t offset) const {
  if (!table) return {};
  offset %= (*this)->size;
  for (const Field &field : (*this)->fields)
    if (field.pointee && offset >= field.offset && (offset - field.offset) % field.stride == 0 &&
        (offset - field.offset) / field.stride < field.count)
      return {table, *field.pointee};
  return {};
}

bool Layout::mayHoldPointers() const {
  return !table || std::ranges::any_of((*this)->fields, [](const Field &field) {
    return !isFloating(field.type) && (sizeOf(field.type) == 1 || sizeOf(field.type) == 8);
  });
}

} // namespace cuport::diff
