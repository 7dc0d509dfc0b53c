// What the kernel image says about a kernel, apart from its code.
#pragma once

#include "runtime/image/KernelImage.h"
#include "translator/analyze/KernelFacts.h"

namespace cuport {

/// A lowered kernel's names and CUDA parameters, with no variants yet.
image::Kernel describeKernel(const llvm::Function &kernel, const KernelFacts &facts);

} // namespace cuport
