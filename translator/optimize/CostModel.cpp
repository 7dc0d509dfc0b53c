#include "translator/optimize/CostModel.h"

#include "translator/analyze/FlowOrder.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/optimize/LaneValues.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <cmath>
#include <deque>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace cuport {
namespace {

using enum GpuOperation;
using Triple = std::array<unsigned, 3>;

constexpr unsigned kSectorBytes = 32, kLineBytes = 128, kBanks = 32, kBankBytes = 4;
/// For a loop whose end depends on data.
constexpr double kAssumedRounds = 16;

struct Limits {
  unsigned warps, rounds, steps;
};
constexpr Limits kQuick{4, 10, 1000}, kThorough{32, 32, 6000};

/// The distinct pieces of `unit` bytes that the active lanes touch.
SmallVector<uint64_t, kWarpSize> piecesOf(const Lanes &address, LaneMask active, unsigned bytes,
                                          unsigned unit) {
  SmallVector<uint64_t, kWarpSize> pieces;
  for (auto [lane, start] : enumerate(address.bits))
    for (uint64_t piece = start / unit; active >> lane & 1 && piece <= (start + bytes - 1) / unit;
         ++piece)
      pieces.push_back(piece);
  llvm::sort(pieces);
  pieces.erase(llvm::unique(pieces), pieces.end());
  return pieces;
}

void charge(Cost &cost, const MemoryAccess &access, const Lanes &address, LaneMask active) {
  if (active & ~address.known) {
    if (!address.isUniform) {
      ++cost.unknownRuns;
      return;
    }
    return charge(cost, access, Lanes::all(0), active);
  }
  auto count = [&](unsigned unit) { return piecesOf(address, active, access.bytes, unit).size(); };
  if (access.isIn(kGlobalSpace)) {
    cost.transactions += static_cast<double>(count(kSectorBytes));
    cost.cacheLines += static_cast<double>(count(kLineBytes));
    cost.leastTransactions +=
        static_cast<double>(divideCeil(count(access.bytes) * access.bytes, kSectorBytes));
    return;
  }
  std::array<unsigned, kBanks> banks{};
  auto words = piecesOf(address, active, access.bytes, kBankBytes);
  for (uint64_t word : words) ++banks[word % kBanks];
  // A pass hands each lane eight bytes at most.
  unsigned least = std::max<unsigned>(divideCeil(words.size(), kBanks),
                                      divideCeil(access.bytes, 2 * kBankBytes));
  cost.transactions += std::max(*max_element(banks), least);
  cost.leastTransactions += least;
}

Triple coordinatesOf(uint64_t number, const Triple &size) {
  return {static_cast<unsigned>(number % size[0]),
          static_cast<unsigned>(number / size[0] % size[1]),
          static_cast<unsigned>(number / size[0] / size[1] % size[2])};
}

class Simulation {
public:
  Simulation(Function &kernel, const SampleLaunch &launch, Limits limits)
      : launch(launch), limits(limits), flow(kernel) {
    for (auto [axis, size] : enumerate(grid))
      size = launch.grid ? (*launch.grid)[axis] : divideCeil(kAssumedSize, launch.block[axis]);
  }

  Costs run() {
    unsigned threads = launch.block[0] * launch.block[1] * launch.block[2];
    unsigned warps = divideCeil(threads, kWarpSize);
    uint64_t blocks = uint64_t{grid[0]} * grid[1] * grid[2];
    unsigned samples =
        launch.grid
            ? std::min<uint64_t>(limits.warps, std::min<uint64_t>(blocks, limits.warps) * warps)
            : limits.warps;
    bool takesAll = launch.grid && blocks <= limits.warps && blocks * warps == samples;
    for (unsigned sample = 0; sample < samples; ++sample) {
      // Multiples of the golden ratio spread evenly. Without a grid, only the first blocks are
      // sure to lie within the data.
      uint64_t spread = sample * 0x9E3779B97F4A7C15ULL >> 32;
      blockIndex = takesAll      ? coordinatesOf(sample / warps, grid)
                   : launch.grid ? coordinatesOf(static_cast<uint64_t>(std::ldexp(spread, -32) *
                                                                       static_cast<double>(blocks)),
                                                 grid)
                                 : Triple{sample % 3, sample % 3 * (launch.block[1] > 1), 0};
      firstThread = (warps > samples ? sample * warps / samples : sample % warps) * kWarpSize;
      steps = 0;
      entering = maskTrailingOnes<LaneMask>(std::min(threads - firstThread, kWarpSize));
      runBlocks(flow.blocks(), nullptr);
    }
    for (auto &[instruction, cost] : costs) scale(cost, {}, 1.0 / samples);
    return std::move(costs);
  }

private:
  static void scale(Cost &cost, const Cost &start, double factor) {
    for (auto field : Cost::kFields)
      cost.*field = start.*field + (cost.*field - start.*field) * factor;
  }

  Lanes newObject() const { return Lanes::all(uint64_t{storage.size() + 1} << 40); }

  Lanes startOf(const Value &value) const {
    if (const auto *fixed = dyn_cast<ConstantInt>(&value)) return Lanes::all(fixed->getZExtValue());
    if (isa<Instruction>(value)) return {};
    if (value.getType()->isPointerTy()) return newObject();
    if (!value.getType()->isIntegerTy()) return {.isUniform = true};
    auto given = launch.arguments.find(value.getName().str());
    uint64_t mask = maskTrailingOnes<uint64_t>(value.getType()->getIntegerBitWidth());
    return given == launch.arguments.end() ? Lanes::all(kAssumedSize & mask, true)
                                           : Lanes::all(given->second & mask);
  }

  Lanes &lanesOf(const Value &value) {
    Lanes *&lanes = values[&value];
    if (!lanes) lanes = &storage.emplace_back(startOf(value));
    return *lanes;
  }

  Lanes indexRegister(GpuOperation operation, unsigned axis) const {
    if (operation == BlockSize) return Lanes::all(launch.block[axis]);
    if (operation == BlockIndex) return Lanes::all(blockIndex[axis]);
    if (operation == GridSize) return Lanes::all(grid[axis], !launch.grid);
    Lanes lanes{.known = ~0U};
    for (auto [lane, bits] : enumerate(lanes.bits))
      bits = operation == LaneIndex ? lane : coordinatesOf(firstThread + lane, launch.block)[axis];
    lanes.isUniform = all_equal(lanes.bits);
    return lanes;
  }

  Lanes compute(Instruction &instruction, LaneMask active) {
    if (MemoryAccess access(instruction); access) {
      const Lanes &address = lanesOf(access.address());
      if (access.isIn(kGlobalSpace) || access.isIn(kSharedSpace))
        charge(costs[&instruction], access, address, active);
      const auto *record =
          dyn_cast_or_null<Argument>(access.isIn(kPrivateSpace) ? access.object() : nullptr);
      bool isUniform =
          address.isUniform && !access.writes && (record || !access.isIn(kPrivateSpace));
      if (isUniform && instruction.getType()->isPointerTy()) return newObject();
      if (isUniform && record && instruction.getType()->isIntegerTy() && access.bytes > 1)
        return Lanes::all(kAssumedSize, true);
      return {.isUniform = isUniform};
    }
    GpuOperation operation = operationOf(instruction);
    if (isIndexRegister(operation) || operation == LaneIndex)
      return indexRegister(operation, axisOf(instruction));
    if (instruction.mayReadOrWriteMemory() || isa<AllocaInst>(instruction)) return {};
    SmallVector<const Lanes *, 4> operands;
    auto *call = dyn_cast<CallInst>(&instruction);
    for (const Value *operand : call ? call->args() : instruction.operands())
      operands.push_back(&lanesOf(*operand));
    return evaluate(instruction, operands);
  }

  /// A lane that comes by several edges is known only if they agree.
  Lanes merge(const PHINode &phi) {
    Lanes result{.known = ~0U, .isUniform = true};
    LaneMask seen = 0;
    for (auto [from, value] : zip(phi.blocks(), phi.incoming_values())) {
      LaneMask mask = edges.lookup({from, phi.getParent()});
      if (!mask) continue;
      const Lanes &incoming = lanesOf(*value);
      result.known &= incoming.known | ~mask;
      result.isUniform &= incoming.isUniform && (!seen || (seen == mask && !hasDataDiverged));
      result.isAssumed |= incoming.isAssumed;
      for (auto [lane, bits] : enumerate(result.bits)) {
        if (!(mask >> lane & 1)) continue;
        if (!(seen >> lane & 1))
          bits = incoming.bits[lane];
        else if (bits != incoming.bits[lane])
          result.known &= ~(1U << lane);
      }
      seen |= mask;
    }
    return result;
  }

  void assign(const Value &value, const Lanes &result, LaneMask active) {
    Lanes &lanes = lanesOf(value);
    for (auto [lane, bits] : enumerate(lanes.bits))
      if (active >> lane & 1) bits = result.bits[lane];
    lanes.known = (lanes.known & ~active) | (result.known & active);
    lanes.isUniform = result.isUniform;
    lanes.isAssumed = result.isAssumed;
  }

  void branch(BranchInst &jump, LaneMask active) {
    BasicBlock *block = jump.getParent();
    if (jump.isUnconditional()) {
      edges[{block, jump.getSuccessor(0)}] |= active;
      return;
    }
    const Lanes &test = lanesOf(*jump.getCondition());
    LaneMask taken = 0, open = active & ~test.known;
    for (auto [lane, bits] : enumerate(test.bits)) taken |= static_cast<LaneMask>(bits & 1) << lane;
    const Loop *loop = flow.loops.getLoopFor(block);
    bool leaves = loop && loop->isLoopExiting(block);
    if (open && !test.isUniform) {
      ++costs[&jump].unknownRuns;
      hasDataDiverged = true;
    } else if (test.isAssumed && !leaves) {
      open = active;
    } else if (!open && active & taken && active & ~taken) {
      ++costs[&jump].divergentRuns;
    }
    edges[{block, jump.getSuccessor(0)}] |= (active & taken) | open;
    edges[{block, jump.getSuccessor(1)}] |= (active & ~taken) | open;
  }

  LaneMask arrivingAt(BasicBlock &block) const {
    LaneMask active = block.isEntryBlock() ? entering : 0;
    for (BasicBlock *from : predecessors(&block)) active |= edges.lookup({from, &block});
    return active;
  }

  void runBlock(BasicBlock &block) {
    LaneMask active = arrivingAt(block);
    if (!active) return;
    SmallVector<Lanes, 2> merged;
    for (const PHINode &phi : block.phis()) merged.push_back(merge(phi));
    for (auto [phi, lanes] : zip(block.phis(), merged)) assign(phi, lanes, active);
    for (BasicBlock *from : predecessors(&block)) edges.erase({from, &block});
    for (Instruction &instruction : make_range(block.getFirstNonPHIIt(), block.end())) {
      ++steps;
      ++costs[&instruction].runs;
      if (auto *jump = dyn_cast<BranchInst>(&instruction))
        branch(*jump, active);
      else if (!instruction.isTerminator())
        assign(instruction, compute(instruction, active), active);
    }
  }

  void runBlocks(ArrayRef<BasicBlock *> blocks, const Loop *level) {
    while (!blocks.empty()) {
      const Loop *loop = flow.loops.getLoopFor(blocks.front());
      size_t count = loop == level ? 1 : loop->getNumBlocks();
      if (loop == level)
        runBlock(*blocks.front());
      else if (arrivingAt(*blocks.front()))
        runLoop(blocks.take_front(count), *loop);
      blocks = blocks.drop_front(count);
    }
  }

  /// For each comparison that may end the loop, how far one lane is from the value that ends it.
  SmallVector<std::optional<double>> gapsOf(const Loop &loop, unsigned lane) {
    SmallVector<BasicBlock *> exiting;
    loop.getExitingBlocks(exiting);
    SmallVector<std::optional<double>> gaps;
    for (BasicBlock *block : exiting) {
      auto *test = dyn_cast<ICmpInst>(block->getTerminator()->getOperand(0));
      if (!test) continue;
      const Lanes &left = lanesOf(*test->getOperand(0)), &right = lanesOf(*test->getOperand(1));
      unsigned width = block->getDataLayout().getTypeSizeInBits(test->getOperand(0)->getType());
      gaps.emplace_back();
      bool staysIfEqual =
          test->isTrueWhenEqual() == loop.contains(block->getTerminator()->getSuccessor(0));
      if ((left.known & right.known) >> lane & 1)
        gaps.back() =
            std::abs(static_cast<double>(SignExtend64(left.bits[lane] - right.bits[lane], width))) +
            staysIfEqual;
    }
    return gaps;
  }

  void runLoop(ArrayRef<BasicBlock *> blocks, const Loop &loop) {
    SmallVector<Cost> start;
    for (BasicBlock *block : blocks)
      for (Instruction &instruction : *block) start.push_back(costs.lookup(&instruction));
    SmallVector<std::optional<double>> earlier;
    double rounds = 0;
    LaneMask staying = arrivingAt(*loop.getHeader());
    unsigned lane = 0;
    auto mostRounds = [&] {
      return steps < limits.steps ? limits.rounds : steps < 8 * limits.steps ? 2 : 1;
    };
    for (; staying && rounds < mostRounds(); staying = arrivingAt(*loop.getHeader()), ++rounds) {
      lane = countr_zero(staying);
      earlier = gapsOf(loop, lane);
      runBlocks(blocks, &loop);
    }
    if (!staying) return;

    std::optional<double> left;
    for (auto [before, now] : zip(earlier, gapsOf(loop, lane)))
      if (rounds > 1 && before && now && *now < *before)
        left = std::min(left.value_or(HUGE_VAL), std::ceil(*now / (*before - *now)));
    // Where the test comes first, the last round does no work.
    double factor = (left ? rounds + *left - !loop.isRotatedForm() : kAssumedRounds) / rounds;
    const Cost *first = start.begin();
    for (BasicBlock *block : blocks) {
      for (Instruction &instruction : *block) {
        scale(costs[&instruction], *first++, factor);
        lanesOf(instruction).known &= ~staying;
      }
      for (BasicBlock *next : successors(block))
        if (!loop.contains(next)) edges[{block, next}] |= staying;
      edges.erase({block, loop.getHeader()});
    }
  }

  const SampleLaunch &launch;
  const Limits limits;
  const FlowOrder flow;
  Triple grid{}, blockIndex{};
  unsigned firstThread = 0, steps = 0;
  LaneMask entering = 0;
  bool hasDataDiverged = false;
  std::deque<Lanes> storage;
  DenseMap<const Value *, Lanes *> values;
  DenseMap<std::pair<const BasicBlock *, const BasicBlock *>, LaneMask> edges;
  Costs costs;
};

} // namespace

Triple likelyBlockOf(Function &kernel) {
  std::array<bool, 3> reads{};
  bool hasWideTile = false;
  expandConstantExpressions(kernel);
  for (Instruction &instruction : instructions(kernel)) {
    if (operationOf(instruction) == ThreadIndex) reads[axisOf(instruction)] = true;
    MemoryAccess access(instruction);
    const auto *tile = dyn_cast_or_null<GlobalVariable>(access ? access.object() : nullptr);
    const auto *rows = tile ? dyn_cast<ArrayType>(tile->getValueType()) : nullptr;
    hasWideTile |= rows && rows->getElementType()->isArrayTy() &&
                   rows->getElementType()->getArrayNumElements() >= kWarpSize;
  }
  Triple block = reads[2]      ? Triple{8, 8, 4}
                 : !reads[1]   ? Triple{256, 1, 1}
                 : hasWideTile ? Triple{32, 8, 1}
                               : Triple{16, 16, 1};
  for (unsigned &size : reverse(block))
    while (size > 1 && block[0] * block[1] * block[2] > maxThreadsOf(kernel)) size /= 2;
  return block;
}

Costs estimateCosts(Function &kernel, const SampleLaunch &launch, Effort effort) {
  expandConstantExpressions(kernel);
  normalizeFlow(kernel);
  return Simulation(kernel, launch, effort == Effort::Quick ? kQuick : kThorough).run();
}

unsigned sizeOf(const Instruction &instruction) {
  constexpr unsigned kHelperSize = 60, kDivisionSize = 12;
  static const Regex singleInstructions("^(nvidia_capability|permute_bytes|reverse_bits|dot_.*|"
                                        "native_.*(fp8|e4m3|f16|x2)|b?f16_to_f32|f32_to_b?f16|"
                                        "(add|multiply|fma)_b?f16(x2)?)$");
  if (StringRef helper = helperNameOf(instruction); !helper.empty())
    return singleInstructions.match(helper)
               ? 1
               : kHelperSize * (instruction.getType()->isDoubleTy() ? 2 : 1);
  bool divides = instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1));
  return divides || instruction.getOpcode() == Instruction::FDiv ? kDivisionSize : 1;
}

double weightOf(Instruction &instruction, const Costs &costs) {
  // A processor issues four instructions in the cycle that one cache line or bank pass takes.
  constexpr double kPass = 4, kUnknownPasses = 8;
  Cost cost = costs.lookup(&instruction);
  MemoryAccess access(instruction);
  if (access.isIn(kGlobalSpace))
    return kPass * (cost.cacheLines + kUnknownPasses * cost.unknownRuns);
  if (access.isIn(kSharedSpace)) return kPass * (cost.transactions + 2 * cost.unknownRuns);
  if (GpuOperation operation = operationOf(instruction);
      isBarrier(operation) || isWarpOperation(operation))
    return kPass * cost.runs;
  if (unsigned size = sizeOf(instruction); size > 1) return cost.runs * size / 2;
  // The driver folds most index arithmetic into addresses and unrolled loops.
  return instruction.getType()->isFloatingPointTy() ? cost.runs : cost.runs / 4;
}

double weightOf(Function &kernel, const Costs &costs) {
  double weight = 0;
  for (Instruction &instruction : instructions(kernel)) weight += weightOf(instruction, costs);
  return weight;
}

} // namespace cuport
