#include "runtime/support/Log.h"

#include "runtime/support/Immortal.h"

#include <cstdio>
#include <mutex>
#include <set>

namespace cuport::runtime {

void say(const std::string &message) { std::fprintf(stderr, "cuport: %s\n", message.c_str()); }

void sayOnce(const std::string &message) {
  struct Said {
    std::mutex mutex;
    std::set<std::string> messages;
  };
  Said &said = immortal<Said>();
  const std::lock_guard lock(said.mutex);
  if (said.messages.insert(message).second) say(message);
}

} // namespace cuport::runtime
