// flags: --extended-lambda
// Floating-point arithmetic and conversions, in each rounding mode.
#include "../Inputs/ptx_cases.h"

// clang-format off
#define SINGLE(X) \
  X("add.f32 d, a, b") X("add.rz.f32 d, a, b") X("sub.rm.f32 d, a, b") X("mul.rp.f32 d, a, b") \
  X("add.ftz.f32 d, a, b") X("mul.ftz.sat.f32 d, a, b") X("fma.rn.f32 d, a, b, c") \
  X("fma.rm.f32 d, a, b, c") X("mad.rn.ftz.f32 d, a, b, c") \
  X("mul.rn.f32 a, a, b; add.rn.f32 d, a, c") X("mul.f32 a, a, b; add.f32 d, a, c") \
  X("div.rn.f32 d, a, b") X("div.rz.f32 d, a, b") X("rcp.rp.f32 d, a") X("sqrt.rn.f32 d, a") \
  X("sqrt.rm.ftz.f32 d, a") X("abs.ftz.f32 d, a") X("neg.f32 d, a") X("copysign.f32 d, a, b") \
  X("min.f32 d, a, b") X("max.f32 d, a, b") X("max.NaN.ftz.f32 d, a, b") \
  X("mul.f32 d, a, 0f3FB8AA3B") X("add.f32 d, a, -1.5e-1") X("slct.ftz.f32.f32 d, a, b, c") \
  X("cvt.rn.f32.f64 d, A") X("cvt.rz.f32.f64 d, A") X("cvt.rm.f32.f64 d, A") \
  X("cvt.rp.ftz.f32.f64 d, A") X("cvt.rni.f32.f32 d, a") X("cvt.rmi.ftz.f32.f32 d, a") \
  X("cvt.sat.f32.f32 d, a") X("cvt.f32.f16 d, x") X("cvt.f32.bf16 d, x") \
  X("cvt.rn.f32.s32 d, a") X("cvt.rz.f32.u32 d, a") X("cvt.rm.f32.s64 d, A") \
  X("cvt.rp.f32.u64 d, A") X("cvt.rna.tf32.f32 d, a")

#define DOUBLE(X) \
  X("sub.f64 D, A, B") X("mul.rz.f64 D, A, B") X("fma.rp.f64 D, A, B, C") \
  X("div.rn.f64 D, A, B") X("sqrt.rn.f64 D, A") X("min.f64 D, A, B") \
  X("add.f64 D, A, 0d3FF8000000000000") X("cvt.f64.f32 D, a") X("cvt.ftz.f64.f32 D, a") \
  X("cvt.f64.f16 D, x") X("cvt.rpi.f64.f64 D, A") X("cvt.rz.f64.s64 D, A") \
  X("cvt.rn.f64.u32 D, a")

#define TO_INTEGER(X) \
  X("cvt.rni.s32.f32 d, a") X("cvt.rzi.u32.f32 d, a") X("cvt.rmi.s64.f32 D, a") \
  X("cvt.rpi.ftz.u64.f32 D, a") X("cvt.rni.s32.f64 d, A") X("cvt.rzi.u32.f64 d, A") \
  X("cvt.rzi.s64.f64 D, A") X("cvt.rni.sat.s8.f32 d, a") X("cvt.rzi.u8.f32 d, a") \
  X("cvt.rzi.s16.f32 w, a") X("cvt.rzi.u16.f64 w, A") X("cvt.rzi.s8.f64 d, A") \
  X("cvt.rni.s32.f16 d, x") X("cvt.rzi.s64.f16 D, x") X("setp.lt.f32 q, a, b") \
  X("setp.neu.ftz.f32 q, a, b") X("setp.ne.f64 q, A, B") X("setp.nan.f32 q, a, b") \
  X("set.ge.f32.f64 d, A, B") X("setp.gtu.f16 q, x, y") X("setp.lt.f16x2 p|q, a, b") \
  X("set.le.u32.f16x2 d, a, b") X("testp.normal.f32 q, a") X("testp.subnormal.f64 q, A") \
  X("testp.finite.f32 q, a") X("testp.infinite.f64 q, A") X("testp.number.f32 q, a")

#define TO_HALF(X) \
  X("cvt.rn.f16.f32 w, a") X("cvt.rz.f16.f32 w, a") X("cvt.rm.f16.f32 w, a") \
  X("cvt.rn.f16.f64 w, A") X("cvt.rp.f16.f64 w, A") X("cvt.rn.relu.f16x2.f32 d, a, b") \
  X("cvt.rn.f16.s16 w, x") X("cvt.rz.f16.u16 w, x") X("cvt.rn.f16.s32 w, a") \
  X("cvt.rni.f16.f16 w, x")

#define HALF(X) \
  X("add.f16 w, x, y") X("sub.sat.f16x2 d, a, b") X("mul.ftz.f16 w, x, y") \
  X("fma.rn.f16x2 d, a, b, c") X("fma.rn.relu.f16 w, x, y, z") X("neg.f16x2 d, a") \
  X("abs.f16 w, x") X("min.f16x2 d, a, b") X("max.NaN.f16 w, x, y") \
  X("set.lt.f16x2.f16x2 d, a, b") X("mul.f16 x, x, y; add.f16 w, x, z")

#define BFLOAT(X) \
  X("cvt.rn.bf16.f32 w, a") X("cvt.rz.bf16x2.f32 d, a, b") X("cvt.rn.bf16.f64 w, A") \
  X("cvt.rn.bf16.s64 w, A") X("cvt.rn.bf16.u32 w, a") X("add.bf16 w, x, y") \
  X("mul.bf16x2 d, a, b") X("fma.rn.bf16 w, x, y, z") X("max.bf16 w, x, y")

// clang-format on

int main(int argc, char **) {
  RUN_CASES(SINGLE, Floats, Floats)
  RUN_CASES(DOUBLE, Floats, Doubles)
  RUN_CASES(TO_INTEGER, Floats, Integers)
  RUN_CASES(TO_HALF, Floats, Halves)
  RUN_CASES(HALF, Halves, Halves)
  RUN_CASES(BFLOAT, Floats, Bfloats)
}
