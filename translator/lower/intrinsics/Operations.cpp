#include "translator/lower/intrinsics/Operations.h"

#include "translator/lower/intrinsics/KeepUsedTimerReads.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cuport {
namespace {

Term callByName(Emitter &emit, const Twine &name, ArrayRef<Value *> arguments = {}) {
  Intrinsic::ID id = Function::lookupIntrinsicID(("llvm.nvvm." + name).str());
  return emit.intrinsic(id, emit.getInt32Ty(), arguments);
}

Term laneOf(Emitter &emit) { return callByName(emit, "read.ptx.sreg.laneid"); }

Term countBits(Emitter &emit, Term value) {
  return emit.intrinsic(Intrinsic::ctpop, value.type(), {value});
}

} // namespace

Term multiplyHigh(Emitter &emit, Term left, Term right, bool isSigned) {
  unsigned bits = left.bits();
  if (bits == 64)
    return emit.helper(isSigned ? "multiply_high_signed" : "multiply_high_unsigned", left.type(),
                       {left, right});
  return ((left.resize(2 * bits, isSigned) * right.resize(2 * bits, isSigned)) >> bits)
      .resize(bits);
}

Term low24Bits(Term value, bool isSigned) {
  unsigned unused = value.bits() - 24;
  return isSigned ? (value << unused).signedShiftRight(unused) : value & 0xFFFFFF;
}

Term absoluteDifference(Term left, Term right, bool isSigned) {
  return left.max(right, isSigned) - left.min(right, isSigned);
}

Term permuteBytes(Emitter &emit, Term low, Term high, Term selector) {
  return emit.helper("permute_bytes", low.type(), {low, high, selector});
}

Term reverseBits(Emitter &emit, Term value) {
  const unsigned bits = value.bits();
  Term reversed = emit.helper("reverse_bits", emit.getInt32Ty(), {value.resize(32)});
  if (bits <= 32) return (reversed >> (32 - bits)).resize(bits);
  Term rest = reverseBits(emit, (value >> 32).resize(bits - 32)).resize(bits);
  return (reversed.resize(bits) << (bits - 32)) | rest;
}

Term findNthSetBit(Emitter &emit, Term mask, Term base, Term offset) {
  // Searching downwards is searching upwards in the mirror image.
  Term isDownwards = offset.isNegative();
  Term start = isDownwards.choose(emit.i32(31) - base, base) & 31;
  Term candidates = isDownwards.choose(reverseBits(emit, mask), mask) & (emit.i32(~0U) << start);
  candidates = (offset == 0).choose(candidates & (emit.i32(1) << start), candidates);
  Term wanted = isDownwards.choose(emit.i32(0) - offset, offset).max(1);
  Term position = emit.i32(0);
  for (unsigned step = 16; step > 0; step /= 2) {
    Term below = candidates & ((emit.i32(1) << (position + step)) - 1);
    position = (countBits(emit, below) < wanted).choose(position + step, position);
  }
  position = isDownwards.choose(emit.i32(31) - position, position);
  return (countBits(emit, candidates) < wanted).choose(emit.i32(~0U), position);
}

std::optional<Term> readSpecialRegister(Emitter &emit, StringRef name) {
  auto [vector, axis] = name.split('.');
  if (name == "laneid" || (is_contained({"tid", "ntid", "ctaid", "nctaid"}, vector) &&
                           is_contained({"x", "y", "z"}, axis)))
    return callByName(emit, "read.ptx.sreg." + name);
  auto read = [&](StringRef other) { return callByName(emit, "read.ptx.sreg." + other); };
  if (name == "warpsize") return emit.i32(32);
  if (name == "nwarpid") return emit.i32(64);
  if (name == "warpid") {
    Term row = read("tid.z") * read("ntid.y") + read("tid.y");
    return (row * read("ntid.x") + read("tid.x")) >> 5;
  }
  if (name == "tid.w" || name == "ctaid.w") return emit.i32(0);
  if (name == "smid") return emit.service("processor_index", emit.getInt32Ty());
  if (name == "nsmid") return emit.helper("processor_count", emit.getInt32Ty());
  if (name == "globaltimer") return readTimer(emit);
  if (name == "globaltimer_lo") return readTimer(emit).resize(32);
  if (name == "globaltimer_hi") return (readTimer(emit) >> 32).resize(32);
  if (name == "dynamic_smem_size") return emit.helper("dynamic_shared_bytes", emit.getInt32Ty());
  if (name == "clock" || name == "clock64" || name == "clock_hi") {
    Term cycles = emit.service("clock64", emit.getInt64Ty());
    return name == "clock64" ? cycles : (name == "clock" ? cycles : cycles >> 32).resize(32);
  }
  if (!name.consume_front("lanemask_") && !name.consume_front("lanemask.")) return std::nullopt;
  Term own = emit.i32(1) << laneOf(emit);
  if (name == "eq") return own;
  if (name == "lt") return own - 1;
  if (name == "le") return (own << 1) - 1;
  if (name == "ge") return ~(own - 1);
  if (name == "gt") return ~((own << 1) - 1);
  return std::nullopt;
}

Term activeLanes(Emitter &emit) { return callByName(emit, "activemask"); }

Shuffled shuffle(Emitter &emit, StringRef mode, Term mask, Term value, Term lane, Term control) {
  Term moved =
      callByName(emit, "shfl.sync." + mode + ".i32", {mask, value.asInteger(), lane, control});
  Term own = laneOf(emit);
  Term segment = (control >> 8) & 31;
  Term limit = (own & segment) | (control & 31 & ~segment);
  lane = lane & 31;
  if (mode == "up") return {moved.as(value.type()), own >= limit + lane};
  Term source = own + lane;
  if (mode == "bfly") source = own ^ lane;
  if (mode == "idx") source = (own & segment) | (lane & ~segment);
  return {moved.as(value.type()), source <= limit};
}

Term vote(Emitter &emit, StringRef mode, Term mask, Term predicate) {
  // Lanes of the mask that have exited do not vote, so `all` looks for a lane that says no.
  auto ballot = [&](Term asked) { return callByName(emit, "vote.ballot.sync", {mask, asked}); };
  if (mode == "ballot") return ballot(predicate);
  if (mode == "any") return ballot(predicate) != 0;
  Term isAll = ballot(~predicate) == 0;
  return mode == "all" ? isAll : isAll | (ballot(predicate) == 0);
}

Term matchAny(Emitter &emit, Term mask, Term value) {
  Term lanes = callByName(emit, "match.any.sync.i32", {mask, value.resize(32)});
  if (value.bits() <= 32) return lanes;
  return lanes & matchAny(emit, mask, (value >> 32).resize(32));
}

Term matchAll(Emitter &emit, Term mask, Term value) {
  Term present = vote(emit, "ballot", mask, emit(emit.getTrue()));
  return (matchAny(emit, mask, value) == present).choose(present, emit.i32(0));
}

void nativelyOr(Emitter &emit, function_ref<void()> native, function_ref<void()> portable) {
  Term capability = emit.helper("nvidia_capability", emit.getInt32Ty());
  emit.ifThen(capability >= 80, native);
  emit.ifThen(capability < 80, portable);
}

Term threadsInWholeWarps(Emitter &emit) {
  Term threads = *readSpecialRegister(emit, "ntid.x");
  for (StringRef axis : {"ntid.y", "ntid.z"}) threads = threads * *readSpecialRegister(emit, axis);
  return (threads + 31) & ~31;
}

void fenceMemory(Emitter &emit, StringRef scope) {
  StringRef name = StringSwitch<StringRef>(scope).Case("cta", "block").Default("");
  emit.CreateFence(AtomicOrdering::SequentiallyConsistent,
                   emit.getContext().getOrInsertSyncScopeID(name));
}

} // namespace cuport
