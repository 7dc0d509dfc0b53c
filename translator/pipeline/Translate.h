// The translator's entry points: a device module from Clang in, OpenCL C out.
#pragma once

#include "runtime/image/KernelImage.h"
#include "translator/support/PassContext.h"

#include <array>
#include <optional>
#include <string>

namespace cuport {

/// Every variant of every kernel in `module`, which is consumed. Nothing if an error was reported.
std::optional<image::KernelImage> translateToImage(llvm::Module &module, PassContext &context);

/// What a host should know of a kept kernel, beyond what an image can say.
struct KernelNotes {
  /// Threads along these axes would repeat each other's updates, so a block should have only one.
  std::array<bool, 3> repeatingAxes{};
  bool hasConditionalBarriers = false;
};

/// A file for people to keep.
struct SourceFile {
  std::string text; ///< All kernels, and the helpers they use; it needs no macro defined.
  /// One variant for each kernel, the one in `text`; their own sources are empty.
  image::KernelImage description;
  std::vector<KernelNotes> notes = {}; ///< For each kernel.
};

/// Who gets a SourceFile. Text that only becomes SPIR-V spares no guard for the sake of its looks.
enum class Reader : uint8_t { Person, Compiler };

/// The most general variant in `form` of every kernel in `module`, which is consumed.
std::optional<SourceFile> translateToSource(llvm::Module &module, image::Form form, Reader reader,
                                            PassContext &context);

} // namespace cuport
