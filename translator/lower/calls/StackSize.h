// How much stack a thread gets. The front end uses this too, without linking the translator.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <algorithm>

namespace cuport {

constexpr char kStackLimitFlag[] = "cuport.stack-kibibytes";
constexpr char kHowToRaiseStack[] =
    "call cudaDeviceSetLimit(cudaLimitStackSize, N) with a larger constant in this file";

/// Notes the cudaLimitStackSize that the program asks for. Linked modules keep the largest.
inline void recordStackLimit(llvm::Module &module, uint64_t bytes) {
  constexpr uint64_t kCudaMaximum = 512 << 10;
  if (bytes == 0) return;
  module.addModuleFlag(llvm::Module::Max, kStackLimitFlag,
                       llvm::divideCeil(std::min(bytes, kCudaMaximum), 1024));
}

/// Twice the program's limit, as frames here may be larger than nvcc's, and at least eight times
/// CUDA's default. Every resident thread of a GPU has a stack, so more would cost gigabytes.
inline uint64_t stackBytesOf(const llvm::Module &module) {
  const auto *limit =
      llvm::mdconst::extract_or_null<llvm::ConstantInt>(module.getModuleFlag(kStackLimitFlag));
  return std::max<uint64_t>(limit ? 2048 * limit->getZExtValue() : 0, 8192);
}

} // namespace cuport
