#pragma once

#include <optional>
#include <string>

namespace cuport::runtime {

enum class FormChoice { Auto, Thread, Block };
enum class MemoryChoice { Auto, Svm, Buffers, Offsets };
enum class ManagedChoice { Auto, Host, Device };

struct Settings {
#define SETTING(type, field, variable, initial, explanation) type field = initial;
#include "runtime/support/Settings.def"
#undef SETTING
  /// Names a variable whose value makes no sense. No device starts while there is one.
  std::string problem;
};

Settings readSettings();
/// The environment as it was at the first call.
const Settings &settings();

} // namespace cuport::runtime
