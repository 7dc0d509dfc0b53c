// Without AVX-512's mask registers, LLVM packs a vector of conditions into bytes wherever it
// combines two or carries one between blocks, and then unpacks it. Helpers hide that they are such.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

void keepMasksWide(llvm::Function &kernel);

} // namespace cuport::block
