// NVPTX's numbers for the address spaces.
#pragma once

#include <llvm/IR/Type.h>
#include <llvm/IR/Value.h>

namespace cuport {

constexpr unsigned kGenericSpace = 0;
constexpr unsigned kGlobalSpace = 1;
constexpr unsigned kSharedSpace = 3;
constexpr unsigned kConstantSpace = 4;
constexpr unsigned kPrivateSpace = 5;

inline bool isPointerInto(const llvm::Value &value, unsigned space) {
  return value.getType()->isPointerTy() && value.getType()->getPointerAddressSpace() == space;
}

} // namespace cuport
