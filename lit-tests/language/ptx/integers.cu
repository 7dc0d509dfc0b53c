// flags: --extended-lambda
// Integer arithmetic, carries, bit operations and comparisons.
#include "../Inputs/ptx_cases.h"

// clang-format off
#define ARITHMETIC(X) \
  X("add.sat.s32 d, a, b") X("sub.sat.s32 d, a, b") X("add.u16 w, x, y") X("add.s16x2 d, a, b") \
  X("sub.s64 D, A, B") X("mul.hi.s32 d, a, b") X("mul.hi.u64 D, A, B") X("mul.hi.s64 D, A, B") \
  X("mul.hi.u16 w, x, y") X("mul.wide.s32 D, a, b") X("mul.wide.u16 d, x, y") \
  X("mad.lo.s32 d, a, b, c") X("mad.hi.u32 d, a, b, c") X("mad.hi.sat.s32 d, a, b, c") \
  X("mad.wide.u32 D, a, b, C") X("mul24.lo.s32 d, a, b") X("mul24.hi.s32 d, a, b") \
  X("mad24.hi.u32 d, a, b, c") X("sad.s32 d, a, b, c") X("sad.u64 D, A, B, C") \
  X("or.b32 b, b, 1; div.u32 d, a, b") X("shr.s32 a, a, 1; or.b32 b, b, 1; rem.s32 d, a, b") \
  X("abs.s32 d, a") X("neg.s64 D, A") X("min.s32 d, a, b") X("max.u64 D, A, B") \
  X("min.relu.s32 d, a, b") X("max.s16x2 d, a, b") X("dp4a.u32.s32 d, a, b, c") \
  X("dp4a.s32.u32 d, a, b, c") X("dp2a.lo.s32.s32 d, a, b, c") X("dp2a.hi.u32.u32 d, a, b, c") \
  X("add.cc.u32 a, a, b; addc.cc.u32 b, b, c; addc.u32 d, 0, 0; mov.b64 D, {a, b}") \
  X("sub.cc.u32 a, a, b; subc.cc.u32 b, b, c; subc.u32 d, 0, 0; mov.b64 D, {a, b}") \
  X("add.cc.u64 A, A, B; addc.u64 D, A, C") X("sub.cc.s64 A, A, B; subc.s64 D, A, C") \
  X("sub.cc.u32 a, a, b; addc.u32 d, 0, 0") X("add.cc.u32 a, a, b; subc.u32 d, 0, 0") \
  X("mad.lo.cc.u32 d, a, b, c; madc.hi.cc.u32 a, a, b, c; addc.u32 d, d, a") \
  X("mad.hi.cc.u64 D, A, B, C; madc.lo.u64 D, A, D, C") \
  X("add.cc.u32 a, a, b; @p add.cc.u32 a, a, c; addc.u32 d, a, 0")

#define BITS(X) \
  X("cnot.b32 d, a") X("not.b16 w, x") X("lop3.b32 d, a, b, c, 0x96") \
  X("lop3.b32 d, a, b, c, (0xF0 & 0xCC) | 0xAA") X("lop3.b32 d, a, b, c, 0x1B") \
  X("shl.b32 d, a, b") X("shl.b64 D, A, b") X("shl.b16 w, x, b") X("shr.u32 d, a, b") \
  X("shr.s32 d, a, b") X("shr.s64 D, A, b") X("shr.s16 w, x, b") X("shf.l.wrap.b32 d, a, b, c") \
  X("shf.r.wrap.b32 d, a, b, c") X("shf.l.clamp.b32 d, a, b, c") X("shf.r.clamp.b32 d, a, b, c") \
  X("popc.b64 d, A") X("clz.b32 d, a") X("clz.b64 d, A") X("brev.b32 d, a") X("brev.b64 D, A") \
  X("bfind.u32 d, a") X("bfind.s64 d, A") X("bfind.shiftamt.s32 d, a") \
  X("bfind.shiftamt.u64 d, A") X("bfe.u32 d, a, b, c") X("bfe.s32 d, a, b, c") \
  X("and.b32 b, b, 255; and.b32 c, c, 255; bfe.s64 D, A, b, c") X("bfe.u64 D, A, b, c") \
  X("bfi.b32 d, a, 0x12345678, b, c") X("bfi.b64 D, A, B, b, c") X("bmsk.clamp.b32 d, b, c") \
  X("bmsk.wrap.b32 d, b, c") X("szext.clamp.s32 d, a, b") X("szext.wrap.s32 d, a, b") \
  X("szext.wrap.u32 d, a, b") X("and.b32 b, b, 31; fns.b32 d, a, b, 3") \
  X("and.b32 b, b, 31; fns.b32 d, a, b, -2") X("prmt.b32 d, a, b, c") \
  X("prmt.b32.f4e d, a, b, c") X("prmt.b32.b4e d, a, b, c") X("prmt.b32.rc8 d, a, b, c") \
  X("prmt.b32.ecl d, a, b, c") X("prmt.b32.ecr d, a, b, c") X("prmt.b32.rc16 d, a, b, c") \
  X("mov.b64 {d, b}, A; mov.b64 D, {x, y, z, x}") X("mov.b32 {_, w}, a")

#define CHOICES(X) \
  X("setp.lt.s32 q, a, b") X("setp.hs.u64 q, A, B") X("setp.le.and.u16 q, x, y, !p") \
  X("setp.gt.xor.s64 p|q, A, B, p") X("set.lt.u32.s32 d, a, b") \
  X("set.ne.or.f32.b64 d, A, B, p") X("selp.b64 D, A, 5, p") X("slct.u32.s32 d, a, b, c") \
  X("setp.eq.b32 q, a, b; xor.pred q, q, p; not.pred q, q") X("@!p mov.b32 d, a") \
  X("and.b32 b, b, 7; AGAIN: add.u32 d, d, a; sub.u32 b, b, 1; setp.gt.s32 p, b, 0; @p bra AGAIN") \
  X("@p bra SKIP; { .reg .u32 t<2>, a; mov.u32 a, 010; mov.u32 t1, 0b11; add.u32 d, a, t1; } SKIP: add.u32 d, d, a") \
  X("{ .reg .v2 .u32 v; mov.v2.u32 v, {a, b}; sub.u32 d, v.x, v.y; } not.b32 d, d") X("cvt.s32.s8 d, a") \
  X("cvt.u64.u16 D, x") X("cvt.s64.s32 D, a") X("cvt.u16.u64 w, A") X("cvt.s8.s32 d, a") \
  X("cvt.u32.s16 d, x") X("cvt.sat.u8.s32 d, a") X("cvt.sat.s16.u32 w, a") \
  X("cvt.sat.s32.s64 d, A") X("cvt.sat.u64.s32 D, a") X("cvt.sat.s64.u64 D, A") \
  X("cvt.pack.sat.s16.s32 d, a, b") X("cvt.pack.sat.u8.s32.b32 d, a, b, c")

#define VIDEO(X) \
  X("vadd.s32.u32.s32.sat d, a, b") X("vsub.u32.u32.u32.sat.add d, a.b1, b.h1, c") \
  X("vabsdiff.s32.s32.s32.max d, a.h0, b.b3, c") X("vmin.s32.s32.s32.min d, a, b, c") \
  X("vmax.u32.u32.u32.max d, a, b, c") X("vadd.u32.u32.u32 d.b1, a.b0, b.b2, c") \
  X("vset.s32.u32.lt.add d, a, b, c") X("vshl.u32.u32.u32.clamp.add d, a, b, c") \
  X("vshr.u32.u32.u32.clamp.add d, a, b, c") X("vshr.s32.s32.u32.wrap d, a, b.b0") \
  X("vabsdiff4.u32.u32.u32.add d, a, b, c") X("vadd4.s32.s32.s32.sat d, a, b, c") \
  X("vsub4.u32.u32.u32.sat d.b20, a, b, c") X("vavrg4.s32.s32.s32 d, a, b, c") \
  X("vmin4.u32.u32.u32 d, a.b0145, b.b7722, c") X("vset4.u32.u32.ge d, a, b, c") \
  X("vmax2.s32.s32.s32 d, a, b, c") X("vavrg2.u32.u32.u32.add d, a, b, c") \
  X("vset2.s32.s32.ne.add d, a.h02, b, c")

// clang-format on

int main(int argc, char **) {
  RUN_CASES(ARITHMETIC, Integers, Integers)
  RUN_CASES(BITS, Integers, Integers)
  RUN_CASES(CHOICES, Integers, Integers)
  RUN_CASES(VIDEO, Integers, Integers)
}
