#include "runtime/trace/Names.h"

#include "runtime/trace/Launch.h"

#include <algorithm>
#include <cstdlib>
#include <cxxabi.h>

namespace cuport::trace {
namespace {

std::string demangle(std::string name) {
  // With separate compilation, nvcc puts the file's name before an internal symbol.
  if (name.starts_with("__nv_static_") && name.find("_Z") != std::string::npos)
    name.erase(0, name.find("_Z"));
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (!text) return name;
  name = text.get();
  for (const std::string_view scope : {"(anonymous namespace)", "_INTERNAL_"}) {
    for (size_t start = name.find(scope); start != std::string::npos; start = name.find(scope)) {
      const size_t end = name.find("::", start);
      if (end == std::string::npos) break;
      name.erase(start, end + 2 - start);
    }
  }
  return name;
}

/// Where `separator` stands in `text`, outside all brackets. An opening bracket counts as outside.
std::vector<size_t> outerPositions(std::string_view text, char separator) {
  std::vector<size_t> positions;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (depth == 0 && text[i] == separator) positions.push_back(i);
    if (std::string_view("(<{[").find(text[i]) != std::string_view::npos) ++depth;
    if (std::string_view(")>}]").find(text[i]) != std::string_view::npos) --depth;
  }
  return positions;
}

size_t parameterListStart(const std::string &name) {
  const std::vector<size_t> opens = outerPositions(name, '(');
  return opens.empty() || !name.ends_with(')') ? std::string::npos : opens.back();
}

std::string withoutTemplateArguments(const std::string &name) {
  const std::vector<size_t> opens = outerPositions(name, '<');
  return opens.empty() || !name.ends_with('>') ? name : name.substr(0, opens.back());
}

} // namespace

std::string sourceName(const std::string &mangledName) {
  std::string name = demangle(mangledName);
  name = name.substr(0, parameterListStart(name));
  if (name.starts_with("void ")) name.erase(0, 5);
  // nvcc wraps a lambda in types of its own.
  if (name.find("{lambda") != std::string::npos || name.find("__nv_") != std::string::npos ||
      name.find("$_") != std::string::npos)
    return withoutTemplateArguments(name);
  return name;
}

std::string baseName(const std::string &mangledName) {
  const std::string name = withoutTemplateArguments(sourceName(mangledName));
  const std::vector<size_t> colons = outerPositions(name, ':');
  return colons.empty() ? name : name.substr(colons.back() + 1);
}

std::vector<std::string> parameterTypes(const std::string &mangledName) {
  const std::string name = demangle(mangledName);
  const size_t open = parameterListStart(name);
  if (open == std::string::npos || open + 2 == name.size()) return {};
  const std::string list = name.substr(open + 1, name.size() - open - 2) + ",";
  std::vector<std::string> types;
  size_t start = 0;
  for (const size_t comma : outerPositions(list, ',')) {
    types.push_back(list.substr(start, comma - start));
    start = comma + 2;
  }
  return types;
}

bool Selection::choosesKernel(const std::string &mangledName) const {
  if (kernels.empty()) return true;
  const std::string full = sourceName(mangledName);
  const std::array spellings = {mangledName, full, withoutTemplateArguments(full),
                                baseName(mangledName)};
  return std::ranges::find_first_of(kernels, spellings) != kernels.end();
}

} // namespace cuport::trace
