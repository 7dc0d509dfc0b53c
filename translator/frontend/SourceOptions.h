// How a source file is to be read.
#pragma once

#include "translator/system/Process.h"

namespace cuport {

struct SourceOptions {
  /// In GCC's spelling. The device half takes those that shape the language or the preprocessor.
  Arguments compilerFlags;
  std::string standard; ///< `c++17`; empty for the default.
  bool fuseMultiplyAdd = true;
  bool fastMath = false;
  bool perThreadDefaultStream = false;
  bool extendedLambda = false;
  bool relaxedConstexpr = false;
  bool deviceDebug = false;
  /// Device code may refer to other files, and is translated when they are linked.
  bool relocatable = false;
  /// Tells this compilation's file-local names from those of all others that it is linked with.
  std::string unitId;
  /// Template kernels to instantiate although nothing launches them: `sum<float>`.
  std::vector<std::string> instantiations;

  bool usesOpenMp() const;
};

/// What nvcc adds to the command line of every source, CUDA or not: macros and its headers.
Arguments toolkitFlags(const SourceOptions &options);

} // namespace cuport
