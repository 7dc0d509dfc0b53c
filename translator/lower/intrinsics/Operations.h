// NVIDIA's operations that both an intrinsic and a PTX instruction can ask for, in canonical IR.
#pragma once

#include "translator/lower/builder/Emitter.h"

#include <optional>

namespace cuport {

/// The upper half of the product of two integers.
Term multiplyHigh(Emitter &emit, Term left, Term right, bool isSigned);
/// The low 24 bits of `value`, extended to its width.
Term low24Bits(Term value, bool isSigned);
Term absoluteDifference(Term left, Term right, bool isSigned);
/// `prmt`: each nibble of `selector` picks one of the eight bytes, or that byte's sign.
Term permuteBytes(Emitter &emit, Term low, Term high, Term selector);
Term reverseBits(Emitter &emit, Term value);
/// `fns`: the position of the `offset`th set bit of `mask`, counted from bit `base`.
Term findNthSetBit(Emitter &emit, Term mask, Term base, Term offset);

/// The special register `name` (`tid.x`, `lanemask_lt`), if it has a meaning on every device.
std::optional<Term> readSpecialRegister(Emitter &emit, llvm::StringRef name);

Term activeLanes(Emitter &emit);

struct Shuffled {
  Term value;
  Term isInRange;
};
/// `mode` is `idx`, `up`, `down` or `bfly`; `control` packs the segment mask and the clamp.
Shuffled shuffle(Emitter &emit, llvm::StringRef mode, Term mask, Term value, Term lane,
                 Term control);
/// `mode` is `all`, `any`, `uni` or `ballot`.
Term vote(Emitter &emit, llvm::StringRef mode, Term mask, Term predicate);
Term matchAny(Emitter &emit, Term mask, Term value);
/// `mask` if all of its lanes hold the same value, and otherwise zero.
Term matchAll(Emitter &emit, Term mask, Term value);

/// Emits `native` for NVIDIA's driver, where it may call the helpers of devicelib/native.cl, and
/// `portable` for all other devices and for the block form.
void nativelyOr(Emitter &emit, llvm::function_ref<void()> native,
                llvm::function_ref<void()> portable);

/// The block's size, as a barrier counts it.
Term threadsInWholeWarps(Emitter &emit);

/// `scope` is PTX's name for it: `cta`, `gl`, `gpu` or `sys`.
void fenceMemory(Emitter &emit, llvm::StringRef scope);

} // namespace cuport
