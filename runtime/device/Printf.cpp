#include "runtime/device/Printf.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <string_view>

namespace cuport::runtime {
namespace {

/// A wider field could only exhaust the memory.
constexpr long long kWidestField = 1 << 20;

template <class T> std::string print(const std::string &conversion, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

/// The C library never sees the program's format: each conversion is taken apart and rebuilt.
class Formatter {
public:
  Formatter(std::string_view format, std::span<const uint64_t> arguments,
            const std::function<std::string(uint64_t)> &stringAt)
      : rest(format), arguments(arguments), stringAt(stringAt) {}

  std::string run() {
    std::string output;
    while (true) {
      output += take(rest.find('%'));
      if (rest.empty()) return output;
      const std::string_view start = rest;
      // One that is malformed or lacks its argument is printed as it stands.
      if (!convert(output)) output += start.substr(0, start.size() - rest.size());
    }
  }

private:
  std::string_view take(size_t length) {
    const std::string_view taken = rest.substr(0, length);
    rest.remove_prefix(taken.size());
    return taken;
  }

  std::string_view takeAll(const char *characters) {
    return take(rest.find_first_not_of(characters));
  }

  uint64_t nextArgument() { return next++ < arguments.size() ? arguments[next - 1] : 0; }

  long long takeNumber() {
    if (rest.starts_with('*')) {
      take(1);
      return std::clamp<long long>(static_cast<int>(nextArgument()), -kWidestField, kWidestField);
    }
    long long number = 0;
    for (const char digit : takeAll("0123456789"))
      number = std::min(10 * number + (digit - '0'), kWidestField);
    return number;
  }

  bool convert(std::string &output) {
    std::string options(take(1));
    options += takeAll("-+ #0");
    if (const long long width = takeNumber()) options += std::to_string(width);
    if (rest.starts_with('.')) {
      take(1);
      if (const long long precision = takeNumber(); precision >= 0)
        options += "." + std::to_string(precision);
    }
    const std::string size(takeAll("hlLjzt"));
    const std::string type(take(1));
    auto isOneOf = [&](const char *types) { return type.find_first_of(types) == 0; };
    if (type == "%") {
      output += '%';
      return true;
    }
    if (!isOneOf("diouxXcpseEfFgGaA")) return false;
    const uint64_t bits = nextArgument();
    if (next > arguments.size()) return false;

    if (type == "s")
      output += print(options + type, bits ? stringAt(bits).c_str() : "(null)");
    else if (type == "p")
      output += print(options + type, reinterpret_cast<void *>(bits));
    else if (isOneOf("eEfFgGaA"))
      output += print(options + type, std::bit_cast<double>(bits));
    else if (type == "c" || size.empty())
      output += print(options + type, static_cast<int>(bits));
    else if (size == "h" || size == "hh")
      output += print(options + size + type, static_cast<int>(bits));
    else
      output += print(options + "ll" + type, static_cast<long long>(bits));
    return true;
  }

  std::string_view rest;
  const std::span<const uint64_t> arguments;
  const std::function<std::string(uint64_t)> &stringAt;
  size_t next = 0;
};

} // namespace

std::string formatPrintf(const std::string &format, std::span<const uint64_t> arguments,
                         const std::function<std::string(uint64_t)> &stringAt) {
  return Formatter(format, arguments, stringAt).run();
}

} // namespace cuport::runtime
