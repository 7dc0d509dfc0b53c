// Without relocatable code, nvcc takes `extern __constant__ float a[4]` for a definition.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace cuport {

/// At the end of the file, defines the device variables that it uses and has only declared. Must
/// come before the code generator.
std::unique_ptr<clang::ASTConsumer> makeExternVariableDefiner(clang::CompilerInstance &compiler);

} // namespace cuport
