#include "translator/lower/intrinsics/LowerNvvmIntrinsics.h"

#include "translator/lower/LowerNamedBarriers.h"
#include "translator/lower/builder/Refusals.h"
#include "translator/lower/intrinsics/Operations.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport {
namespace {

bool isCanonical(StringRef name) {
  if (name.consume_front("read.ptx.sreg."))
    return name == "laneid" ||
           (is_contained({"tid", "ntid", "ctaid", "nctaid"}, name.split('.').first) &&
            !name.ends_with(".w"));
  return name.starts_with("barrier0") || name.starts_with("redux.sync.") ||
         (name.starts_with("isspacep.") && !name.contains("cluster")) ||
         (name.starts_with("shfl.sync.") && name.ends_with(".i32")) ||
         is_contained({"vote.ballot.sync", "activemask", "bar.warp.sync", "match.any.sync.i32"},
                      name);
}

/// One call of an intrinsic. Each method returns what replaces it, or null if it knows nothing.
class IntrinsicCall {
public:
  IntrinsicCall(CallInst &call, StringRef name) : call(call), emit(call), name(name) {
    name.split(words, '.');
  }

  Value *lower() {
    using Method = Value *(IntrinsicCall::*)();
    Method method = StringSwitch<Method>(words[0])
                        .Case("read", &IntrinsicCall::lowerRead)
                        .Case("shfl", &IntrinsicCall::lowerShuffle)
                        .Case("vote", &IntrinsicCall::lowerVote)
                        .Case("match", &IntrinsicCall::lowerMatch)
                        .Cases("bar", "barrier", &IntrinsicCall::lowerBarrier)
                        .Case("atomic", &IntrinsicCall::lowerAtomic)
                        .Cases("ldg", "ldu", "membar", "nanosleep", &IntrinsicCall::lowerMemory)
                        .Default(&IntrinsicCall::lowerArithmetic);
    return (this->*method)();
  }

private:
  Term argument(unsigned index) { return emit(call.getArgOperand(index)); }
  bool has(StringRef word) const { return is_contained(words, word); }
  /// Stands for the result of an intrinsic that has none.
  Value *done() { return emit.getTrue(); }

  Value *pair(Value *first, Value *second) {
    Value *result = emit.CreateInsertValue(PoisonValue::get(call.getType()), first, 0);
    return emit.CreateInsertValue(result, second, 1);
  }

  Value *lowerRead() {
    std::optional<Term> value = readSpecialRegister(emit, name.substr(strlen("read.ptx.sreg.")));
    return value ? static_cast<Value *>(*value) : nullptr;
  }

  /// The spellings from before `sync` act on the lanes that happen to be active.
  Value *lowerShuffle() {
    unsigned first = has("sync") ? 1 : 0;
    Shuffled result = shuffle(emit, words[1 + first], first ? argument(0) : activeLanes(emit),
                              argument(first), argument(first + 1), argument(first + 2));
    if (call.getType()->isStructTy()) return pair(result.value, result.isInRange);
    RecursivelyDeleteTriviallyDeadInstructions(result.isInRange);
    return result.value;
  }

  Value *lowerVote() {
    if (has("sync")) return vote(emit, words[1], argument(0), argument(1));
    return vote(emit, words[1], activeLanes(emit), argument(0));
  }

  Value *lowerMatch() {
    if (has("any")) return matchAny(emit, argument(0), argument(1));
    Term lanes = matchAll(emit, argument(0), argument(1));
    return pair(lanes, lanes != 0);
  }

  Value *lowerBarrier() {
    const bool isCounted = name == "barrier" || name == "barrier.sync.cnt";
    if (!isCounted && !is_contained({"bar.sync", "barrier.sync", "barrier.n"}, name))
      return nullptr;
    return meetAtBarrier(emit, BarrierUse::Wait, argument(0),
                         isCounted ? call.getArgOperand(1) : nullptr);
  }

  /// A narrower scope is only a licence to be faster.
  Value *lowerAtomic() {
    constexpr AtomicOrdering kRelaxed = AtomicOrdering::Monotonic;
    if (has("cas"))
      return emit.CreateExtractValue(
          emit.CreateAtomicCmpXchg(argument(0), argument(1), argument(2), {}, kRelaxed, kRelaxed),
          0);
    bool isFloat = call.getType()->isFloatingPointTy();
    auto operation = StringSwitch<AtomicRMWInst::BinOp>(words[has("load") ? 2 : 1])
                         .Case("add", isFloat ? AtomicRMWInst::FAdd : AtomicRMWInst::Add)
                         .Case("exch", AtomicRMWInst::Xchg)
                         .Case("inc", AtomicRMWInst::UIncWrap)
                         .Case("dec", AtomicRMWInst::UDecWrap)
                         .Case("and", AtomicRMWInst::And)
                         .Case("or", AtomicRMWInst::Or)
                         .Case("xor", AtomicRMWInst::Xor)
                         // Clang gives signed and unsigned `min` and `max` the same intrinsic.
                         .Default(AtomicRMWInst::BAD_BINOP);
    if (operation == AtomicRMWInst::BAD_BINOP) return nullptr;
    return emit.CreateAtomicRMW(operation, argument(0), argument(1), {}, kRelaxed);
  }

  Value *lowerMemory() {
    if (has("membar")) fenceMemory(emit, words[1]);
    // CUDA allows a sleep to last no time at all.
    if (has("membar") || has("nanosleep")) return done();
    uint64_t alignment = cast<ConstantInt>(call.getArgOperand(1))->getZExtValue();
    return emit.CreateAlignedLoad(call.getType(), argument(0), MaybeAlign(alignment));
  }

  Value *lowerArithmetic() {
    bool isSigned = !words.back().starts_with("u");
    if (has("mulhi")) return multiplyHigh(emit, argument(0), argument(1), isSigned);
    if (has("bitreverse")) return reverseBits(emit, argument(0));
    if (has("mul24")) return low24Bits(argument(0), isSigned) * low24Bits(argument(1), isSigned);
    if (has("sad")) return absoluteDifference(argument(0), argument(1), isSigned) + argument(2);
    if (name == "prmt") return permuteBytes(emit, argument(0), argument(1), argument(2));
    if (name == "fns") return findNthSetBit(emit, argument(0), argument(1), argument(2));
    if (words[0] == "bitcast") return argument(0).as(call.getType());
    if (name == "d2i.lo") return argument(0).asInteger().resize(32);
    if (name == "d2i.hi") return (argument(0).asInteger() >> 32).resize(32);
    // The variable of a texture or surface reference holds the object that is bound to it.
    if (name.starts_with("texsurf.handle")) return argument(0).load(call.getType());
    if (name == "lohi.i2d")
      return (argument(0).resize(64) | (argument(1).resize(64) << 32)).as(call.getType());
    return nullptr;
  }

  CallInst &call;
  Emitter emit;
  StringRef name;
  SmallVector<StringRef> words;
};

void refuseIntrinsic(CallInst &call, StringRef name) {
  if (name.contains("cluster") || name.starts_with("mapa") || name.starts_with("getctarank"))
    return refuse(call, "thread block clusters have no translation to OpenCL",
                  "exchange data between blocks through global memory instead");
  refuse(call, "the NVIDIA intrinsic 'llvm.nvvm." + name + "' has no translation to OpenCL",
         "use the CUDA function that does the same, or plain C++");
}

} // namespace

void lowerNvvmIntrinsics(Module &module, PassContext & /*context*/) {
  for (Function &function : make_early_inc_range(module)) {
    StringRef name = function.getName();
    bool isNvvm = name.consume_front("llvm.nvvm.");
    // Clang spells `brev` with LLVM's own intrinsic.
    if (isNvvm ? isCanonical(name) : !name.starts_with("llvm.bitreverse.")) continue;
    for (CallInst *call : callsOf(&function)) {
      if (Value *result = IntrinsicCall(*call, name).lower())
        replace(*call, result);
      else
        refuseIntrinsic(*call, name);
    }
    function.eraseFromParent();
  }
}

} // namespace cuport
