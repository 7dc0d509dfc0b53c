#pragma once

#include "runtime/kernel/Module.h"
#include "runtime/kernel/Program.h"

namespace cuport::runtime {

/// A CUDA kernel, and the programs that have been built from its variants.
class Kernel {
public:
  Kernel(std::shared_ptr<Module> module, size_t index, const void *stub);

  /// Builds the program if it is new. The block shape is dropped if the variant gains nothing from
  /// it, or has been built for too many; divisors are, if it has been built for others.
  Program &programFor(Memory &memory, const image::Variant &variant, Specialization wanted);
  /// Builds just this program, if it is new.
  void preload(Memory &memory, const image::Variant &variant, const Specialization &wanted);

  const std::shared_ptr<Module> module;
  const image::Kernel &signature;
  const std::vector<image::Variant> variants;
  const void *const stub; ///< The host function that stands for it.
  /// Where each parameter lies in CUDA's parameter block, and after them the block's size.
  const std::vector<size_t> parameterOffsets;

  std::atomic<size_t> maxDynamicSharedBytes;
  std::atomic<int> sharedCarveout = cudaSharedmemCarveoutDefault;
  const bool sharesAtomics; ///< It calls one of the `_system` functions.

private:
  Program &add(Memory &memory, const image::Variant &variant, const Specialization &wanted);

  const bool fetchesTextures;
  std::mutex mutex;
  std::vector<std::unique_ptr<Program>> programs;
};

} // namespace cuport::runtime
