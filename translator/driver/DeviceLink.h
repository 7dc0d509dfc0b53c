// Relocatable device code. An object from -dc carries its device half as LLVM bitcode; the device
// link gathers those, translates them as one, and makes the object that registers the image.
#pragma once

#include "translator/driver/NvccCommand.h"

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Module;
} // namespace llvm

namespace cuport {

void embedDeviceUnit(llvm::Module &host, llvm::Module &device, llvm::StringRef unitId,
                     const TranslateOptions &options);

/// The bytes of the object that registers the device code of the objects and static libraries in
/// `operands`. Nothing if they hold none that another of them does not register already.
/// For a module, the kernel image's text takes the object's place.
std::optional<std::string> linkDeviceCode(const NvccCommand &command,
                                          const std::vector<Operand> &operands);

} // namespace cuport
