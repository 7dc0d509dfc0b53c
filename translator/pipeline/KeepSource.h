// Lowers a module a second time, so that what is printed follows the source.
#pragma once

#include "translator/pipeline/Translate.h"

#include <memory>

namespace cuport {

struct KeptModule {
  /// The thread form of every kernel with the source's functions, variables and expressions, ready
  /// to print; null if an error was reported.
  std::unique_ptr<llvm::Module> module;
  /// All threads of a block come to each of its barriers and warp operations, which so need nothing
  /// of a device.
  bool meetsInBlocks = false;
  Reader reader = Reader::Person;
};

/// `module` is lowered as it is for a program, and the result is checked against it: a call is
/// inlined if keeping it would change how a number is rounded.
KeptModule keepSource(llvm::Module &module, Reader reader, PassContext &context);

} // namespace cuport
