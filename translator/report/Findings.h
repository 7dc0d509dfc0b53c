// What `cuport-translate --report` says about each kernel.
#pragma once

#include "translator/optimize/CostModel.h"
#include "translator/optimize/Notes.h"
#include "translator/support/PassContext.h"

namespace cuport::report {

enum class Kind : uint8_t { Global, Shared, Branch };

/// An access or a branch in the source, with all its inlined copies.
struct Finding {
  SourcePosition position;
  Kind kind = Kind::Branch;
  std::string operation; ///< `load`, `store`, `atomic` or `branch`.
  std::string array;
  Cost cost;
  /// The block form takes its lanes one by one.
  bool isScalarOnCpus = false;
  /// The part of the kernel's weight that a better layout or a uniform branch would save.
  double waste = 0;
  std::string suggestion;

  bool isUnknown() const { return cost.unknownRuns > cost.runs / 2; }
};

struct TunedVariant {
  std::string label;
  std::string conditions;
  std::vector<Note> notes;
};

struct KernelReport {
  std::string name;
  SourcePosition position;
  SampleLaunch launch;
  /// What the report had to guess: `block`, `grid`, and the names of arguments.
  std::vector<std::string> assumed;
  std::vector<Finding> findings; ///< Worst first.
  std::vector<TunedVariant> variants;
};

/// Lowers `module`, and reports on the kernels whose name holds `filter`. A block of zeros in
/// `launch` is guessed for each kernel. Nothing if an error was reported.
std::optional<std::vector<KernelReport>> reportOn(llvm::Module &module, const SampleLaunch &launch,
                                                  const std::string &filter, PassContext &context);

} // namespace cuport::report
