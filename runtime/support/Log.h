// The runtime's messages. All go to stderr and start with "cuport: ".
#pragma once

#include "runtime/support/Settings.h"

#include <string>
#include <type_traits>

namespace cuport::runtime {

/// Strings and numbers, one after the other.
template <class... Parts> std::string join(const Parts &...parts) {
  std::string text;
  auto append = [&]<class Part>(const Part &part) {
    if constexpr (std::is_arithmetic_v<Part>)
      text += std::to_string(part);
    else
      text += part;
  };
  (append(parts), ...);
  return text;
}

void say(const std::string &message);
/// Skips a message that was already given.
void sayOnce(const std::string &message);

/// Speaks only under CUPORT_LOG.
template <class... Parts> void log(const Parts &...parts) {
  if (settings().log) say(join(parts...));
}

} // namespace cuport::runtime
