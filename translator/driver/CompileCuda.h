// From a CUDA source to an object file.
#pragma once

#include "runtime/image/KernelImage.h"
#include "translator/driver/NvccCommand.h"
#include "translator/frontend/Frontend.h"

namespace cuport {

struct CompiledObject {
  std::string bytes;
  std::vector<IncludedFile> files;
};

/// Prints Clang's and the translator's messages, and throws a Failure if one is an error.
/// `identity` tells this compilation from others of the same file.
CompiledObject compileCuda(const NvccCommand &command, const std::string &file,
                           const std::string &identity);

/// Nothing if the translator wrote an error to `messages`.
std::optional<image::KernelImage> buildImage(llvm::Module &device, const TranslateOptions &options,
                                             llvm::raw_ostream &messages);

/// The image's bytes, with SPIR-V if the command asks for it.
std::vector<uint8_t> packImage(image::KernelImage &image, const NvccCommand &command);

} // namespace cuport
