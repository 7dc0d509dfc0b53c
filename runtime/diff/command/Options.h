// cuport-diff's command line.
#pragma once

#include "runtime/diff/launches/TypedLaunch.h"
#include "runtime/diff/replay/SourcePort.h"

namespace cuport::diff {

enum class Command : uint8_t { Help, Version, Record, Run, Replay, Compare };

struct Options {
  Command command = Command::Help;
  std::vector<std::string> files;
  std::vector<std::string> program; ///< With its arguments.
  std::string outputPath;
  std::string jsonPath;
  std::string htmlPath;
  trace::Selection selection;
  Tolerance tolerance;
  TypeOverrides types;
  SourceRequest source;
  bool findsCauses = true;
};

/// Throws an Error for a line that asks for nothing sensible.
Options parseOptions(std::span<char *> arguments);

std::string_view usageText();

} // namespace cuport::diff
