#include "runtime/support/Settings.h"

#include "runtime/support/Log.h"

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <strings.h>

namespace cuport::runtime {
namespace {

template <class T>
bool parseWord(const char *text, std::initializer_list<const char *> words, T &value) {
  for (const char *const &word : words)
    if (strcasecmp(text, word) == 0) {
      value = static_cast<T>(&word - words.begin());
      return true;
    }
  return !*text;
}

bool parse(const char *text, std::string &value) {
  value = text;
  return true;
}

bool parse(const char *text, std::optional<std::string> &value) {
  return parse(text, value.emplace());
}

bool parse(const char *text, size_t &value) {
  const char *end = text + std::strlen(text);
  const auto result = std::from_chars(text, end, value);
  return !*text || (result.ec == std::errc() && result.ptr == end);
}

bool parse(const char *text, bool &value) {
  return parseWord(text, {"0", "1"}, value) || parseWord(text, {"off", "on"}, value) ||
         parseWord(text, {"false", "true"}, value);
}

bool parse(const char *text, FormChoice &value) {
  return parseWord(text, {"auto", "thread", "block"}, value);
}

bool parse(const char *text, MemoryChoice &value) {
  return parseWord(text, {"auto", "svm", "buffers", "offsets"}, value);
}

bool parse(const char *text, ManagedChoice &value) {
  return parseWord(text, {"auto", "host", "device"}, value);
}

} // namespace

Settings readSettings() {
  Settings result;
#define SETTING(type, field, variable, initial, explanation)                                       \
  if (const char *text = std::getenv(variable); text && !parse(text, result.field))                \
    result.problem = join(variable, " cannot be '", text, "' (", explanation, ")");
#include "runtime/support/Settings.def"
#undef SETTING
  return result;
}

const Settings &settings() {
  static const Settings *const current = new Settings(readSettings());
  return *current;
}

} // namespace cuport::runtime
