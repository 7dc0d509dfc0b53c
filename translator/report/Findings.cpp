#include "translator/report/Findings.h"

#include "translator/analyze/Divergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/block/SimplifyThread.h"
#include "translator/lower/pointers/AssignAddressSpaces.h"
#include "translator/optimize/LaunchShape.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/optimize/SeparateAllocations.h"
#include "translator/optimize/TuneForGpus.h"
#include "translator/optimize/WideAccesses.h"
#include "translator/pipeline/Lowering.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <cmath>

using namespace llvm;

namespace cuport::report {
namespace {

/// Up to this much over the least is the price of an unaligned start, and no finding.
constexpr double kTolerated = 1.3;

using Site = std::tuple<std::string, unsigned, unsigned, std::string, std::string>;
using Findings = std::map<Site, Finding>;

std::optional<Finding> findingAt(Instruction &instruction) {
  Finding finding;
  MemoryAccess access(instruction);
  auto *branch = dyn_cast<BranchInst>(&instruction);
  if (access.isIn(kGlobalSpace) || access.isIn(kSharedSpace)) {
    finding.kind = access.isIn(kGlobalSpace) ? Kind::Global : Kind::Shared;
    finding.operation = isa<LoadInst>(instruction)    ? "load"
                        : isa<StoreInst>(instruction) ? "store"
                                                      : "atomic";
    finding.array = access.objectName();
  } else if (branch && branch->isConditional()) {
    finding.operation = "branch";
  } else {
    return std::nullopt;
  }
  finding.position = positionOf(instruction);
  return finding;
}

Site siteOf(const Finding &finding) {
  const auto &[file, line, column] = finding.position;
  return {file, line, column, finding.operation, finding.array};
}

/// A warp that takes both arms pays for the cheaper one too.
double wasteOfBranch(BranchInst &branch, const Costs &costs, const FlowOrder &flow) {
  double cheaper = HUGE_VAL, dearer = 0;
  for (BasicBlock *arm : branch.successors()) {
    SmallVector<BasicBlock *> blocks;
    if (arm->getSinglePredecessor() &&
        flow.loops.getLoopFor(arm) == flow.loops.getLoopFor(branch.getParent()))
      flow.dominators.getDescendants(arm, blocks);
    double weight = 0;
    for (BasicBlock *block : blocks)
      for (Instruction &instruction : *block) weight += weightOf(instruction, costs);
    cheaper = std::min(cheaper, weight);
    dearer = std::max(dearer, weight);
  }
  Cost cost = costs.lookup(&branch);
  return (cheaper > 0 ? cheaper : dearer / 2) * (cost.divergentRuns + cost.unknownRuns / 2) /
         cost.runs;
}

double wasteOfAccess(Instruction &access, const Costs &costs) {
  Cost cost = costs.lookup(&access);
  if (cost.unknownRuns > cost.runs / 2) return weightOf(access, costs) / 2;
  if (cost.transactions <= kTolerated * cost.leastTransactions) return 0;
  return weightOf(access, costs) * (1 - cost.leastTransactions / cost.transactions);
}

Findings measure(Function &kernel, const SampleLaunch &launch) {
  Costs costs = estimateCosts(kernel, launch, Effort::Thorough);
  FlowOrder flow(kernel);
  double total = weightOf(kernel, costs);
  Findings findings;
  for (Instruction &instruction : instructions(kernel)) {
    Cost cost = costs.lookup(&instruction);
    std::optional<Finding> found = findingAt(instruction);
    if (!found || cost.runs == 0) continue;
    Finding &finding = findings.try_emplace(siteOf(*found), *found).first->second;
    for (auto field : Cost::kFields) finding.cost.*field += cost.*field;
    auto *branch = dyn_cast<BranchInst>(&instruction);
    finding.waste +=
        (branch ? wasteOfBranch(*branch, costs, flow) : wasteOfAccess(instruction, costs)) / total;
  }
  return findings;
}

/// Asks the block form's own analysis, for rows of whole or half warps.
void markScalarAccesses(Function &kernel, const SampleLaunch &launch, Findings &findings) {
  Draft draft(kernel);
  block::simplifyThread(*draft, factsOf(*draft));
  normalizeFlow(*draft);
  Divergence divergence(*draft, [&](const Instruction &value, ShapeLookup) -> std::optional<Shape> {
    GpuOperation operation = operationOf(value);
    if (!isIndexRegister(operation) || axisOf(value) != 0) return std::nullopt;
    if (operation != GpuOperation::ThreadIndex)
      return Shape::uniform(operation == GpuOperation::BlockSize ? countr_zero(launch.block[0])
                                                                 : 0);
    if (launch.block[0] % kPartLanes != 0 && launch.block[1] * launch.block[2] > 1)
      return Shape::varying();
    return Shape{true, 1, kPartLanes, Log2_32(kWarpSize)};
  });
  for (Instruction &instruction : instructions(*draft)) {
    MemoryAccess access(instruction);
    std::optional<Finding> found = access ? findingAt(instruction) : std::nullopt;
    auto finding = found ? findings.find(siteOf(*found)) : findings.end();
    if (finding == findings.end()) continue;
    Shape shape = divergence.shapeOf(access.address());
    finding->second.isScalarOnCpus |=
        !shape.isAffine || (shape.stride != 0 && shape.stride != access.bytes);
  }
}

std::string suggestionFor(const Finding &finding, const Findings &swapped) {
  const Cost &cost = finding.cost;
  if (finding.kind == Kind::Branch) {
    if (finding.waste == 0) return "";
    return finding.isUnknown()
               ? "sort or group the data, so that neighbouring threads decide alike"
               : "give the work to neighbouring threads, so that whole warps take one side";
  }
  if (finding.isUnknown())
    return "order the data so that neighbouring threads use neighbouring elements";
  if (finding.waste == 0)
    return finding.isScalarOnCpus ? "index by threadIdx.x plus a term that all threads share" : "";
  if (finding.kind == Kind::Shared)
    return "pad the rows of " + finding.array + " by one element, or use a stride that is odd";
  if (auto other = swapped.find(siteOf(finding));
      other != swapped.end() &&
      other->second.cost.transactions / other->second.cost.runs < cost.transactions / cost.runs / 2)
    return "let threadIdx.x, not threadIdx.y, walk along a row of " + finding.array;
  if (cost.cacheLines < cost.transactions / 2)
    return "store " + finding.array +
           " as a structure of arrays, or access whole elements as one vector";
  return "transpose " + finding.array +
         ", or move it through a shared tile in which warps walk along its rows";
}

std::string conditionsOf(const image::Variant &variant) {
  const image::Tuning &tuning = variant.tuning;
  SmallVector<std::string> parts;
  if (variant.needsSeparateAllocations) parts.push_back("separate allocations");
  if (tuning.minItemsPerProcessor)
    parts.push_back("at least " +
                    std::to_string(tuning.minItemsPerProcessor * tuning.mergedBlocks()) +
                    " threads a processor");
  if (tuning.maxItemsPerProcessor)
    parts.push_back("at most " + std::to_string(tuning.maxItemsPerProcessor) +
                    " threads a processor");
  if (tuning.maxBlockThreads < kMaxBlockThreads)
    parts.push_back("blocks of at most " + std::to_string(tuning.maxBlockThreads) + " threads");
  parts.push_back("allocations below 2 GiB");
  return join(parts, ", ");
}

std::vector<TunedVariant> variantsOf(Function &kernel) {
  KernelFacts facts = factsOf(kernel);
  Draft general(kernel);
  dropUnsafeRestrict(*general, facts);
  image::Variant plain;
  plain.label = "thread";
  std::vector<TunedVariant> variants;
  tuneForGpus(*general, facts, plain,
              [&](Draft &, const image::Variant &variant, const Notes &notes) {
                variants.push_back({variant.label, conditionsOf(variant), notes.all});
              });
  return variants;
}

KernelReport reportOnKernel(Function &kernel, const SampleLaunch &given) {
  KernelReport report{sourceNameOf(kernel), positionOf(kernel), given, {}, {}, variantsOf(kernel)};
  SampleLaunch &launch = report.launch;
  Draft draft(kernel);
  assignAddressSpacesIn(*draft);
  // nvcc, too, reads a `float4` at once.
  Notes unused;
  widenAccesses(*draft, unused);
  if (!launch.block[0]) {
    launch.block = likelyBlockOf(*draft);
    report.assumed.emplace_back("block");
  }
  if (!launch.grid) report.assumed.emplace_back("grid");
  launch.arguments.clear();
  for (const Argument &parameter : kernel.args()) {
    if (!parameter.getType()->isIntegerTy()) continue;
    if (auto value = given.arguments.find(parameter.getName().str());
        value != given.arguments.end())
      launch.arguments.insert(*value);
    else if (!parameter.use_empty())
      report.assumed.push_back(parameter.getName().str());
  }

  Findings findings = measure(*draft, launch), swapped;
  markScalarAccesses(*draft, launch, findings);
  if (launch.block[1] > 1 && factsOf(*draft).readsThreadIndex[1]) {
    swapAxes(*draft);
    swapped = measure(*draft, launch);
  }
  for (auto &[site, finding] : findings) {
    finding.suggestion = suggestionFor(finding, swapped);
    if (finding.kind != Kind::Branch || finding.cost.divergentRuns + finding.cost.unknownRuns > 0)
      report.findings.push_back(finding);
  }
  std::ranges::sort(report.findings, {},
                    [](const Finding &each) { return std::pair(-each.waste, siteOf(each)); });
  return report;
}

} // namespace

std::optional<std::vector<KernelReport>> reportOn(Module &module, const SampleLaunch &launch,
                                                  const std::string &filter, PassContext &context) {
  lowerModule(module, context);
  if (context.diagnostics.hasErrors()) return std::nullopt;
  std::vector<KernelReport> reports;
  for (Function *kernel : kernelsOf(module))
    if (StringRef(sourceNameOf(*kernel)).contains(filter))
      reports.push_back(reportOnKernel(*kernel, launch));
  return reports;
}

} // namespace cuport::report
