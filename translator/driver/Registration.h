// The code with which a host object tells the runtime of its kernels and variables.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace llvm {
class Module;
} // namespace llvm

namespace cuport {

/// Makes Clang's registration behave as nvcc's. Call it before the host half is optimised.
/// `unitId` is empty unless the device code is relocatable.
void prepareRegistration(llvm::Module &host, llvm::StringRef unitId);

/// Whether the host half registers anything, and so needs an image.
bool registersDeviceCode(const llvm::Module &host);

/// Puts the serialised kernel image where the host half registers it.
void embedImage(llvm::Module &host, llvm::ArrayRef<uint8_t> image);

/// A relocatable object calls the function of this name with the function that registers its
/// kernels and variables. The object from the device link defines it.
std::string linkedRegistrationName(llvm::StringRef unitId);

} // namespace cuport
