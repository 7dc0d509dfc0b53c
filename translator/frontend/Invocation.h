// Clang's settings for each half of a CUDA file.
#pragma once

#include "translator/frontend/SourceOptions.h"

#include <memory>

namespace clang {
class CompilerInvocation;
class DiagnosticConsumer;
} // namespace clang

namespace cuport {

enum class Half { Host, Device };

/// The Clang command line that compiles one half of a file, without the file's name.
Arguments clangArguments(Half half, const SourceOptions &options);

/// Null if Clang refuses the arguments; `consumer` hears why.
std::shared_ptr<clang::CompilerInvocation> makeInvocation(const Arguments &arguments,
                                                          const std::string &file,
                                                          clang::DiagnosticConsumer &consumer);

} // namespace cuport
