// Code that writes the status buffer, whose layout is in runtime/image/DeviceAbi.h.
#pragma once

#include "translator/lower/builder/Emitter.h"

namespace cuport {

/// The values of cudaError_t that a kernel can leave.
enum class KernelError : uint16_t { Assert = 710, IllegalAddress = 700, LaunchFailure = 719 };

/// Appends a record for printf's `format` and `arguments`, which have had C's promotions.
void emitPrint(Emitter &emit, llvm::Value *format, llvm::ArrayRef<llvm::Value *> arguments,
               bool isError = false);

/// The same for a failed assert. It takes the file, line and function, the block's and the thread's
/// indices, and the condition.
void emitAssertion(Emitter &emit, llvm::ArrayRef<llvm::Value *> arguments);

/// Fails the launch, and ends the thread. A message goes to stderr, after the source position.
void emitFailure(Emitter &emit, KernelError error, const llvm::Twine &message = {});

} // namespace cuport
