// Values that outlive a barrier are restored where a region starts, and saved where it ends. More
// than a CPU's registers hold would be copied to the stack and back in between, so they become
// elements of a private array, which is read and written in place.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

void keepInMemory(llvm::Function &kernel);

} // namespace cuport::block
