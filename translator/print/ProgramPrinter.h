// Prints kernels in either form as one OpenCL C 1.2 program.
#pragma once

#include "translator/devicelib/DeviceLibrary.h"
#include "translator/print/CTypes.h"

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::print {

enum class Audience : uint8_t {
  /// The text uses the runtime's macros, and marks rounding with source lines for cuport-diff.
  Runtime,
  People,
};

struct PrintedKernel {
  std::string entryName;
  std::vector<std::string> parameterNames;
};

class ProgramPrinter {
public:
  explicit ProgramPrinter(Audience audience) : audience(audience) {}

  /// `preamble` goes before the kernel. No generic pointer may remain but to global memory.
  PrintedKernel add(llvm::Function &kernel, const std::string &name, const std::string &preamble);
  std::string text() const;
  bool needsFp64() const { return types.usesDouble() || helpers.needsFp64(); }

private:
  Audience audience;
  std::set<std::string> globalNames;
  CTypes types{globalNames};
  HelperSet helpers;
  std::string kernels;
};

} // namespace cuport::print
