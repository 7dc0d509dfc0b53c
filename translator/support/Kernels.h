// What the IR records about kernels and their parameters.
#pragma once

#include "runtime/image/KernelImage.h"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <vector>

namespace llvm {
class Argument;
class DIType;
class Function;
class Module;
class Type;
} // namespace llvm

namespace cuport {

constexpr unsigned kWarpSize = 32;
constexpr unsigned kMaxBlockThreads = 1024;

/// Copies what `nvvm.annotations` says to attributes, which survive cloning.
void markKernels(llvm::Module &module);
bool isKernel(const llvm::Function &function);
std::vector<llvm::Function *> kernelsOf(llvm::Module &module);
unsigned maxThreadsOf(const llvm::Function &kernel);

/// Replaces `kernel` with a function whose parameters have `types`, and moves the body there. The
/// old function is left for the caller to erase, once it has replaced those parameters that changed
/// type; the others are replaced already.
llvm::Function *retypeParameters(llvm::Function &kernel, const std::vector<llvm::Type *> &types);

/// The hidden parameter of this kind and index. Adding it replaces `kernel`.
llvm::Argument *hiddenParameter(llvm::Function *&kernel, const image::HiddenParameter &parameter);
void setHidden(llvm::Argument &argument, const image::HiddenParameter &parameter);
std::optional<image::HiddenParameter> asHiddenParameter(const llvm::Argument &argument);

/// The source's type for a parameter, or for the variable that a Symbol parameter points to.
const llvm::DIType *declaredTypeOf(const llvm::Argument &argument);
void setDeclaredType(llvm::Argument &argument, const llvm::DIType *type);

} // namespace cuport
