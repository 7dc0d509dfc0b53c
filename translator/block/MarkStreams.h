#pragma once

#include <cstdint>

namespace llvm {
class Argument;
class Function;
class Instruction;
} // namespace llvm

namespace cuport::block {

/// Marks the accesses whose address depends on every index that the kernel reads. No other thread
/// is likely to have touched that data, so it is worth fetching ahead; what threads share is in the
/// cache already, and fetching it again only costs time.
void markStreams(llvm::Function &kernel);
bool isStream(const llvm::Instruction &access);
/// How many bytes ahead of a stream are worth fetching.
int64_t leadOf(const llvm::Instruction &stream);

/// Marks the streams into arrays that the kernel never reads, which need not pass through a cache.
/// Such stores are not ordered with others, so no thread may signal another.
void markOutputs(llvm::Function &kernel);
llvm::Argument *outputArrayOf(const llvm::Instruction &store);

} // namespace cuport::block
