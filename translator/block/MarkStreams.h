#pragma once

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace cuport::block {

/// Marks the accesses whose address depends on every index that the kernel reads. No other thread
/// is likely to have touched that data, so it is worth fetching ahead; what threads share is in the
/// cache already, and fetching it again only costs time.
void markStreams(llvm::Function &kernel);
bool isStream(const llvm::Instruction &access);

} // namespace cuport::block
