// The translator's entry points: a device module from Clang in, OpenCL C out.
#pragma once

#include "runtime/image/KernelImage.h"
#include "translator/support/PassContext.h"

#include <optional>
#include <string>

namespace cuport {

/// Every variant of every kernel in `module`, which is consumed. Nothing if an error was reported.
std::optional<image::KernelImage> translateToImage(llvm::Module &module, PassContext &context);

/// A file for people to keep.
struct SourceFile {
  std::string text; ///< All kernels, and the helpers they use; it needs no macro defined.
  /// One variant for each kernel, the one in `text`; their own sources are empty.
  image::KernelImage description;
};

/// The most general variant in `form` of every kernel in `module`, which is consumed.
std::optional<SourceFile> translateToSource(llvm::Module &module, image::Form form,
                                            PassContext &context);

} // namespace cuport
