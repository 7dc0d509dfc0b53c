#include "translator/optimize/BatchLoops.h"

#include "runtime/image/KernelImage.h"
#include "translator/analyze/FlowOrder.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/LoopHints.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/optimize/Polynomial.h"
#include "translator/optimize/RowStage.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopRotationUtils.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr unsigned kMinRounds = 4, kMaxRounds = 64;
/// The driver unrolls loops of a known length up to this by itself.
constexpr unsigned kDriverRounds = 32;
constexpr unsigned kMaxWindow = 8;
constexpr unsigned kMaxBatchInstructions = 1200;
/// A loop that computes more than this for each word that it loads has no waits to hide.
constexpr unsigned kMaxInstructionsPerWord = 100;
/// A warp that touches more cache lines than this gains from staging.
constexpr double kScatteredLines = 16;
constexpr int32_t kWideBytes = 16;
/// Bounds a counter's step, so that a batch's steps cannot overflow.
constexpr uint32_t kMaxStep = 1 << 26;

/// Whether `end` is `min(start + 3, size)` or the like, as in a filter that stops at the edge.
bool isWindow(Value &start, Value &end) {
  auto *least = dyn_cast<MinMaxIntrinsic>(&end);
  if (!least || !ICmpInst::isLT(least->getPredicate())) return false;
  Polynomials polynomials;
  return any_of(least->args(), [&](Value *limit) {
    std::optional<int32_t> length = (polynomials.of(*limit) - polynomials.of(start)).asConstant();
    return length && static_cast<uint32_t>(*length) <= kMaxWindow;
  });
}

/// The driver unrolls such a loop by itself, and may then keep arrays in registers.
bool isShort(const Loop &loop) {
  auto *test = dyn_cast<ICmpInst>(loop.getHeader()->getTerminator()->getOperand(0));
  Value *tested = test ? test->getOperand(0) : nullptr;
  if (auto *next = dyn_cast_or_null<BinaryOperator>(tested)) tested = next->getOperand(0);
  auto *counter = dyn_cast_or_null<PHINode>(tested);
  if (!counter || counter->getParent() != loop.getHeader()) return false;
  Value *start = counter->getIncomingValueForBlock(loop.getLoopPreheader());
  if (isWindow(*start, *test->getOperand(1))) return true;
  auto *first = dyn_cast<ConstantInt>(start);
  auto *end = dyn_cast<ConstantInt>(test->getOperand(1));
  return first && end &&
         ((end->getValue() - first->getValue()).abs().ule(kDriverRounds) ||
          findOptionMDForLoop(&loop, "llvm.loop.unroll.enable"));
}

/// An access whose address moves by `stride` bytes a round.
struct Stream {
  MemoryAccess access;
  Polynomial address;
  Polynomial stride;
  /// The first stream that is a constant distance from this one.
  size_t leader = 0;
  bool isWide = false;
  bool isStaged = false;
};

class Batcher {
public:
  explicit Batcher(Loop &loop)
      : loop(loop), body(*loop.getHeader()), before(*loop.getLoopPreheader()) {}

  bool plan(unsigned registers) {
    if (!findCounter() || isShort(loop) || !findStreams()) return false;
    findEarly();
    unsigned words = 0, size = 0;
    for (Instruction *load : early) words += divideCeil(MemoryAccess(*load).bytes, 4);
    for (const Instruction &instruction : body) size += sizeOf(instruction);
    if (size > kMaxInstructionsPerWord * words) return false;
    // A few whole `float4`s are as many bytes in flight as a batch of the usual depth.
    if (words * kMinRounds >= registers && getLoadStoreAlignment(early.front()) >= kWideBytes)
      return false;
    rounds = bit_floor(std::clamp(registers / words, kMinRounds, kMaxRounds));
    while (rounds * size > kMaxBatchInstructions || rounds * words > 4 * registers) rounds /= 2;
    // A division ends in a branch, across which the driver moves nothing and keeps every value.
    const unsigned divisions = count_if(
        body, [](const Instruction &each) { return each.getOpcode() == Instruction::FDiv; });
    while (rounds * divisions > registers / 2) rounds /= 2;
    for (Stream &stream : streams) stream.isWide = suitsWideAccess(stream);
    return rounds > 1;
  }

  bool planStaging(const Costs &costs, RowStage &rows, Notes &notes) {
    if (rounds < RowStage::kRowWords) return false;
    rounds = RowStage::kRowWords;
    for (Stream &stream : streams) {
      Cost cost = costs.lookup(stream.access.instruction);
      stream.isStaged = stream.isWide && stream.access.bytes == 4 && stream.access.object() &&
                        is_contained(early, stream.access.instruction) &&
                        cost.cacheLines > kScatteredLines * cost.runs;
      if (!stream.isStaged) continue;
      stage = &rows;
      notes.add("rows staged", *stream.access.instruction,
                "each warp loads its rows of " + stream.access.objectName() +
                    " through shared memory");
    }
    return stage != nullptr;
  }

  void emitBatches(Notes &notes) {
    LLVMContext &context = body.getContext();
    auto newBlock = [&](const char *name) {
      BasicBlock *block = BasicBlock::Create(context, name, body.getParent(), &body);
      BranchInst::Create(&body, block)->setDebugLoc(body.getTerminator()->getDebugLoc());
      return block;
    };
    BasicBlock *head = newBlock("batch.test"), *batch = newBlock("batch"), *rest = newBlock("rest");
    BasicBlock *exit = loop.getExitBlock();
    before.getTerminator()->setSuccessor(0, head);
    batch->getTerminator()->setSuccessor(0, head);
    values.resize(rounds + 1);

    Emitter emit(*head->getTerminator());
    PHINode *goesOn = emit.CreatePHI(emit.getInt1Ty(), 2, "more");
    goesOn->addIncoming(emit.getTrue(), &before);
    SmallVector<std::pair<PHINode *, Value *>> carried;
    auto carry = [&](Value *first, Value *next, const Twine &name) {
      PHINode *phi = emit.CreatePHI(next->getType(), 2, name);
      phi->addIncoming(first, &before);
      return carried.emplace_back(phi, next).first;
    };
    for (PHINode &phi : body.phis())
      values[0][&phi] = carry(phi.getIncomingValueForBlock(&before), nextOf(phi), phi.getName());
    for (PHINode &phi : exit->phis())
      phi.addIncoming(
          carry(Constant::getNullValue(phi.getType()), phi.getIncomingValue(0), phi.getName()),
          rest);
    Term runsBatch = emit(goesOn) & fits(emit);
    endWith(emit, stage ? RowStage::holdsForWarp(emit, runsBatch) : runsBatch, batch, rest);

    Emitter inside(*batch->getTerminator());
    emitRounds(inside);
    Value *last = valueIn(inside, test, rounds - 1);
    goesOn->addIncoming(
        body.getTerminator()->getSuccessor(0) == &body ? last : inside.CreateNot(last), batch);
    for (auto [phi, next] : carried) phi->addIncoming(valueIn(inside, next, rounds - 1), batch);
    for (PHINode &phi : body.phis()) {
      int entry = phi.getBasicBlockIndex(&before);
      phi.setIncomingBlock(entry, rest);
      phi.setIncomingValue(entry, values[0][&phi]);
    }
    Emitter after(*rest->getTerminator());
    endWith(after, goesOn, &body, exit);
    // The driver would unroll it again, for nothing but a longer build.
    forbidUnrolling(*batch->getTerminator());
    notes.add("batched loads", *test,
              "the loop loads for " + std::to_string(rounds) + " rounds at once");
  }

private:
  Value *nextOf(PHINode &phi) const { return phi.getIncomingValueForBlock(&body); }

  static void endWith(Emitter &emit, Value *condition, BasicBlock *whenTrue,
                      BasicBlock *whenFalse) {
    emit.CreateCondBr(condition, whenTrue, whenFalse)->getNextNode()->eraseFromParent();
  }

  /// What a round adds to `value`, if that is a phi and the amount is fixed.
  std::optional<Polynomial> stepOf(Value &value) {
    auto *phi = dyn_cast<PHINode>(&value);
    if (!phi || !phi->getType()->isIntOrPtrTy()) return std::nullopt;
    Polynomial step = polynomials.of(*nextOf(*phi)) - polynomials.of(*phi);
    for (const auto &[product, factor] : step.terms)
      for (unsigned number : product)
        if (Value *atom = polynomials.atom(number);
            !loop.isLoopInvariant(atom) || atom->getType()->isPointerTy())
          return std::nullopt;
    return step;
  }

  std::optional<Polynomial> strideOf(const Polynomial &address) {
    Polynomial stride;
    for (const auto &[product, factor] : address.terms) {
      Polynomial::Product fixed;
      std::optional<Polynomial> step;
      for (unsigned number : product) {
        Value &atom = *polynomials.atom(number);
        if (loop.isLoopInvariant(&atom))
          fixed.push_back(number);
        else if (step || !(step = stepOf(atom)))
          return std::nullopt;
      }
      if (step) stride = stride + Polynomial{{{fixed, factor}}} * *step;
    }
    return stride;
  }

  /// The loop must go on while `counter + step` is below, or above, a fixed bound.
  bool findCounter() {
    using namespace PatternMatch;
    auto *branch = dyn_cast<BranchInst>(body.getTerminator());
    test = branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
    if (!test || test->isEquality()) return false;
    predicate =
        branch->getSuccessor(0) == &body ? test->getPredicate() : test->getInversePredicate();
    counter = test->getOperand(0);
    bound = test->getOperand(1);
    if (loop.isLoopInvariant(counter)) {
      std::swap(counter, bound);
      predicate = ICmpInst::getSwappedPredicate(predicate);
    }
    Value *next = counter;
    // A 64-bit bound widens an `int` counter, whose overflow the source rules out.
    if (!match(counter, m_SExt(m_CombineAnd(m_NSWAdd(m_Value(), m_Value()), m_Value(next)))))
      next = counter;
    auto phi = find_if(body.phis(), [&](PHINode &each) { return nextOf(each) == next; });
    if (phi == body.phis().end() || !loop.isLoopInvariant(bound) ||
        next->getType()->getScalarSizeInBits() < 32)
      return false;
    isStepSubtracted = match(next, m_Sub(m_Specific(&*phi), m_Value(step)));
    return (isStepSubtracted || match(next, m_c_Add(m_Specific(&*phi), m_Value(step)))) &&
           loop.isLoopInvariant(step);
  }

  bool findStreams() {
    // A polynomial may hide a load that cancels out, which must not move with the address.
    DenseSet<const Value *> loaded;
    for (Instruction &instruction : body) {
      if (!isa<PHINode>(instruction) && (instruction.mayReadFromMemory() ||
                                         any_of(instruction.operand_values(), [&](Value *each) {
                                           return loaded.contains(each);
                                         })))
        loaded.insert(&instruction);
      MemoryAccess access(instruction);
      bool isRelaxedUpdate = isa<AtomicRMWInst>(instruction) && instruction.use_empty();
      if (access ? !access.isPlain && !isRelaxedUpdate : instruction.mayReadOrWriteMemory())
        return false;
      if (access.isIn(kPrivateSpace) && !isa_and_nonnull<Argument>(access.object())) return false;
      if (access.writes) writes.push_back(access);
      if (!access.isIn(kGlobalSpace) || !access.isPlain || loaded.contains(&access.address()))
        continue;
      Polynomial address = polynomials.of(access.address());
      std::optional<Polynomial> stride = strideOf(address);
      if (!stride) continue;
      auto leader = find_if(streams, [&](const Stream &other) {
        return (address - other.address).asConstant().has_value();
      });
      streams.push_back({access, address, *stride, static_cast<size_t>(leader - streams.begin())});
    }
    return !streams.empty();
  }

  const Stream *streamOf(const Instruction *instruction) const {
    const auto *found = find_if(
        streams, [&](const Stream &each) { return each.access.instruction == instruction; });
    return found == streams.end() ? nullptr : found;
  }

  /// Whether `load` may pass `write` in its own round and in those before it.
  bool mayPass(const MemoryAccess &load, const MemoryAccess &write) {
    if (load.isApartFrom(write)) return true;
    const Stream *from = streamOf(load.instruction), *to = streamOf(write.instruction);
    if (!from || !to || from->leader != to->leader) return false;
    int64_t distance = (from->address - to->address).constantTerm();
    bool isFirst = load.instruction->comesBefore(write.instruction);
    std::optional<int32_t> stride = from->stride.asConstant();
    if (!stride) {
      if (distance != 0 || !isFirst || load.bytes != write.bytes) return false;
      if (!is_contained(mustMove, from)) mustMove.push_back(from);
      return true;
    }
    for (int64_t ahead = isFirst ? 1 : 0; ahead < kMaxRounds; ++ahead)
      if (int64_t gap = distance + ahead * *stride; gap < write.bytes && -gap < load.bytes)
        return false;
    return true;
  }

  /// Whether a later round's `value` can be had before any round has run.
  bool isAvailable(Value *value) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->getParent() != &body) return true;
    return available.contains(instruction);
  }

  void findEarly() {
    for (Instruction &instruction : body) {
      MemoryAccess access(instruction);
      bool isReady = false;
      if (auto *phi = dyn_cast<PHINode>(&instruction)) {
        auto *next = dyn_cast<Instruction>(nextOf(*phi));
        isReady = stepOf(*phi) && next && all_of(next->operand_values(), [&](Value *operand) {
                    return operand == phi || loop.isLoopInvariant(operand);
                  });
      } else if (access) {
        isReady = access.isIn(kGlobalSpace) && !access.writes &&
                  (streamOf(&instruction) || isAvailable(&access.address())) &&
                  all_of(writes, [&](const MemoryAccess &write) { return mayPass(access, write); });
        if (isReady) early.push_back(&instruction);
      } else {
        isReady = all_of(instruction.operand_values(),
                         [&](Value *operand) { return isAvailable(operand); });
      }
      if (isReady) available.insert(&instruction);
    }
  }

  /// Alignment is tested as the kernel runs, so it must be likely: no row may start where data
  /// says.
  bool suitsWideAccess(const Stream &stream) {
    auto bytes = static_cast<int32_t>(stream.access.bytes);
    if (stream.stride.asConstant() != bytes || bytes < 4 || bytes >= kWideBytes ||
        rounds * bytes % kWideBytes)
      return false;
    Polynomial start = stream.address;
    for (PHINode &phi : body.phis()) {
      Polynomial own = polynomials.of(phi);
      if (auto term = start.terms.find(own.terms.begin()->first); term != start.terms.end())
        start = start + (polynomials.of(*phi.getIncomingValueForBlock(&before)) - own) *
                            Polynomial::of(term->second);
    }
    return all_of(start.terms, [&](const auto &term) {
      auto has = [&](auto is) {
        return any_of(term.first, [&](unsigned number) { return is(*polynomials.atom(number)); });
      };
      return term.second % kWideBytes == 0 || has([&](const Value &atom) {
               const auto *load = dyn_cast<LoadInst>(&atom);
               return isa<Argument>(atom) ||
                      (load && isPointerInto(*load->getPointerOperand(), kPrivateSpace));
             });
    });
  }

  /// Whether all rounds of the next batch will run, and meet what the plan has assumed.
  Term fits(Emitter &emit) {
    Term next = emit(valueIn(emit, counter, 0)), end = emit(bound);
    bool rises = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
    Term amount = emit(step).resize(end.bits(), /*isSigned=*/true);
    if (rises == isStepSubtracted) amount = amount.like(0) - amount;
    Term room = rises ? end - next : next - end, needed = amount * (rounds - 2);
    Term holds = next.compare(predicate, end) & (amount < kMaxStep) &
                 (ICmpInst::isStrictPredicate(predicate) ? room > needed : room >= needed);
    // The driver unrolls the loop itself if the runtime has made its bound a constant.
    if (isa<Argument>(bound) && rises) holds = holds & (end > image::kLargestFixedValue);
    for (const Stream *stream : mustMove)
      holds = holds & (emit(polynomials.emit(emit, stream->stride)) + (stream->access.bytes - 1) >
                       2 * (stream->access.bytes - 1));
    Term addresses = emit.i32(0);
    for (const Stream &stream : streams)
      if (stream.isWide)
        addresses = emit(addressIn(emit, stream, 0)).asInteger().resize(32) | addresses;
    return holds & ((addresses & (kWideBytes - 1)) == 0);
  }

  Value *addressIn(Emitter &emit, const Stream &stream, unsigned round) {
    const Stream &leader = streams[stream.leader];
    Term first = emit(valueIn(emit, &leader.access.address(), 0));
    Polynomial distance = stream.address - leader.address;
    if (stream.stride.asConstant())
      return first.offset((distance + stream.stride * Polynomial::of(round)).constantTerm());
    Term stride = emit(polynomials.emit(emit, stream.stride)).resize(64, /*isSigned=*/true);
    return first.offset(stride * round).offset(distance.constantTerm());
  }

  /// Emits `value` for a round, and what it needs, unless that is done.
  Value *valueIn(Emitter &emit, Value *value, unsigned round) {
    auto *original = dyn_cast<Instruction>(value);
    if (!original || original->getParent() != &body) return value;
    if (Value *done = values[round].lookup(value)) return done;
    Value *result = nullptr;
    if (auto *phi = dyn_cast<PHINode>(original)) {
      result = valueIn(emit, nextOf(*phi), round - 1);
    } else {
      Instruction *copy = original->clone();
      const Stream *stream = streamOf(original);
      for (Use &operand : original->operands())
        copy->setOperand(operand.getOperandNo(), stream && &operand == stream->access.pointer
                                                     ? addressIn(emit, *stream, round)
                                                     : valueIn(emit, operand, round));
      if (stream && stream->isWide && round * stream->access.bytes % kWideBytes == 0) {
        if (auto *load = dyn_cast<LoadInst>(copy)) load->setAlignment(Align(kWideBytes));
        if (auto *store = dyn_cast<StoreInst>(copy)) store->setAlignment(Align(kWideBytes));
      }
      result = emit.Insert(copy, original->getName());
      copy->setDebugLoc(original->getDebugLoc());
    }
    return values[round][value] = result;
  }

  void emitRounds(Emitter &emit) {
    for (const Stream &stream : streams) {
      if (!stream.isStaged) continue;
      Instruction *load = stream.access.instruction;
      for (auto [round, value] :
           enumerate(stage->load(emit, emit(addressIn(emit, stream, 0)), load->getType())))
        values[round][load] = value;
    }
    // Loads whose addresses other loads give come second, so that the first all start at once.
    for (bool isStream : {true, false})
      for (unsigned round = 0; round < rounds; ++round)
        for (Instruction *load : early)
          if ((streamOf(load) != nullptr) == isStream) valueIn(emit, load, round);
    for (unsigned round = 0; round < rounds; ++round)
      for (Instruction &instruction : body)
        if (!instruction.isTerminator()) valueIn(emit, &instruction, round);
  }

  Loop &loop;
  BasicBlock &body, &before;
  Polynomials polynomials;
  ICmpInst *test = nullptr;
  ICmpInst::Predicate predicate = ICmpInst::ICMP_SLT;
  Value *counter = nullptr, *bound = nullptr, *step = nullptr;
  bool isStepSubtracted = false;
  SmallVector<Stream, 0> streams;
  SmallVector<MemoryAccess> writes;
  /// Streams that are read and then written, which a stride of zero would make depend on
  /// themselves.
  SmallVector<const Stream *> mustMove;
  DenseSet<const Instruction *> available;
  SmallVector<Instruction *> early;
  unsigned rounds = 0;
  RowStage *stage = nullptr;
  std::vector<DenseMap<const Value *, Value *>> values;
};

bool batchEach(Function &kernel, Notes &notes, function_ref<bool(Batcher &)> plan) {
  normalizeFlow(kernel);
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  bool hasChanged = false;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (loop->getNumBlocks() != 1 || !loop->getExitBlock() || !loop->getLoopPreheader()) continue;
    Batcher batcher(*loop);
    if (!plan(batcher)) continue;
    batcher.emitBatches(notes);
    hasChanged = true;
  }
  return hasChanged;
}

} // namespace

void rotateStraightLoops(Function &kernel) {
  normalizeFlow(kernel);
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  TargetTransformInfo target(kernel.getDataLayout());
  AssumptionCache assumptions(kernel);
  auto accessesGlobal = [](BasicBlock *block) {
    return any_of(*block, [](Instruction &each) { return MemoryAccess(each).isIn(kGlobalSpace); });
  };
  for (Loop *loop : loops.getLoopsInPreorder())
    if (loop->getNumBlocks() == 2 && loop->getExitingBlock() == loop->getHeader() &&
        any_of(loop->blocks(), accessesGlobal) && !isShort(*loop))
      LoopRotation(loop, &loops, &target, &assumptions, &dominators, nullptr, nullptr,
                   kernel.getDataLayout(),
                   /*RotationOnly=*/true, /*Threshold=*/kMaxBatchInstructions,
                   /*IsUtilMode=*/false);
}

bool batchLoops(Function &kernel, unsigned registers, Notes &notes) {
  return batchEach(kernel, notes, [&](Batcher &batcher) { return batcher.plan(registers); });
}

bool stageRows(Function &kernel, const Costs &costs, Notes &notes) {
  RowStage rows;
  return batchEach(kernel, notes, [&](Batcher &batcher) {
    return batcher.plan(4 * RowStage::kRowWords) && batcher.planStaging(costs, rows, notes);
  });
}

} // namespace cuport
