// Estimates what each instruction costs a GPU, by following a few warps through the kernel's index
// arithmetic. Loaded data is unknown: a branch on it goes both ways, and an address made from it
// has no cost but "unknown". A long loop is followed for some rounds, and scaled to its length.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <map>
#include <optional>
#include <string>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace cuport {

/// Stands for each integer argument that is not given, and for the grid's threads on each axis.
constexpr unsigned kAssumedSize = 1024;

struct SampleLaunch {
  std::array<unsigned, 3> block{};
  std::optional<std::array<unsigned, 3>> grid = std::nullopt;
  std::map<std::string, int64_t> arguments = {};
};

/// A block shape that is usual for a kernel that reads these indices.
std::array<unsigned, 3> likelyBlockOf(llvm::Function &kernel);

/// Totals for an average warp.
struct Cost {
  double runs = 0;
  /// Runs whose addresses, or whose direction, may differ among lanes in a way that data decides.
  double unknownRuns = 0;
  double divergentRuns = 0;
  /// Of the known runs: 32-byte sectors of global memory, or passes through the shared banks.
  double transactions = 0;
  /// The same, had the bytes been side by side.
  double leastTransactions = 0;
  double cacheLines = 0;

  double knownRuns() const { return runs - unknownRuns; }

  static constexpr std::array kFields{
      &Cost::runs,         &Cost::unknownRuns,       &Cost::divergentRuns,
      &Cost::transactions, &Cost::leastTransactions, &Cost::cacheLines};
};

enum class Effort : uint8_t { Quick, Thorough };

using Costs = llvm::DenseMap<const llvm::Instruction *, Cost>;

/// The kernel must have its address spaces. Its flow is normalised.
Costs estimateCosts(llvm::Function &kernel, const SampleLaunch &launch, Effort effort);

/// Roughly, the machine instructions that it becomes.
unsigned sizeOf(const llvm::Instruction &instruction);

/// Roughly, the issue slots that an instruction takes a warp in all its runs.
double weightOf(llvm::Instruction &instruction, const Costs &costs);
double weightOf(llvm::Function &kernel, const Costs &costs);

} // namespace cuport
