#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace cuport {

/// To LLVM, `int best = 1e10` is undefined; GCC and nvcc saturate. So Clang is told to saturate
/// every cast from floating point, and this takes that back where those two do otherwise.
void settleFloatCasts(llvm::Module &module, bool isDevice);

} // namespace cuport
