// The object file that a device link makes.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <string>

namespace cuport {

/// An object that holds `image`, and that registers it once for all of the units, so that they
/// share their variables. With no units it is empty.
std::string linkedImageObject(llvm::ArrayRef<uint8_t> image, llvm::ArrayRef<std::string> unitIds);

} // namespace cuport
