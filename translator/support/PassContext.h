// What every pass is given besides the IR.
#pragma once

#include "translator/support/Diagnostics.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cuport {

/// The nvcc flags that change device results. `-fmad` is not here: Clang records it on each
/// instruction, as the `contract` flag.
struct TranslateOptions {
  bool flushDenormals = false;
  bool preciseDivision = true;
  bool preciseSquareRoot = true;
  bool checkMemory = false;    ///< `--check`
  bool runsKeptSource = false; ///< `--kept-source`
};

struct PassContext {
  TranslateOptions options;
  Diagnostics &diagnostics;
};

} // namespace cuport
