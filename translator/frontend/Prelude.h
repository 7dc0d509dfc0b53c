// cuda_runtime.h, which every CUDA file includes unasked, as a precompiled header. Parsing it would
// take most of a small file's compile time.
#pragma once

#include "translator/frontend/Frontend.h"

#include <llvm/Support/MemoryBuffer.h>

namespace cuport {

struct Prelude {
  std::unique_ptr<llvm::MemoryBuffer> storage;
  llvm::StringRef precompiled;
  std::vector<IncludedFile> files;
};

/// The prelude for `invocation`, from the user's cache or else made now and kept there. Nothing if
/// the header has to be parsed with the file: it has errors, or a user's header takes part in it.
std::optional<Prelude> loadPrelude(const clang::CompilerInvocation &invocation,
                                   const SourceOptions &options);

} // namespace cuport
