// PTX's 32-bit addresses in shared memory, which OpenCL has no counterpart of.
#pragma once

#include "translator/lower/builder/Emitter.h"

namespace cuport {

/// `cvta.to.shared` and `cvta.shared`. Both emit a marker for `resolveSharedWindow`.
Term sharedOffsetOf(Emitter &emit, llvm::Value *pointer);
Term sharedPointerAt(Emitter &emit, llvm::Value *offset);

/// The address that NVIDIA's own instructions take, which is known once spaces are assigned.
Term nativeSharedAddressOf(Emitter &emit, llvm::Value *pointer);
bool isNativeSharedAddress(const llvm::Value &value);

/// Gives each shared variable of an inlined kernel a range of offsets, and replaces the markers.
/// `objects` are the variables and locals that the kernel names.
void resolveSharedWindow(llvm::Function &kernel, llvm::ArrayRef<llvm::Value *> objects);

} // namespace cuport
