// NVIDIA's tensor cores, for mma.h.

/// One result register of a 16 by 8 product. The driver merges the four calls into one instruction.
cuport_inline uintN cuport_tensor_product(intN kind, intN result, uintN a0, uintN a1, uintN a2,
                                          uintN a3, uintN b0, uintN b1, uintN c0, uintN c1,
                                          uintN c2, uintN c3) {
#if CUPORT_NVIDIA >= 80 && LANES == 1
#define CUPORT_MMA(shape, types)                                                                   \
  __asm__("mma.sync.aligned." shape ".row.col." types                                              \
          " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                       \
          : "+r"(c0), "+r"(c1), "+r"(c2), "+r"(c3)                                                 \
          : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1))
  if (kind == 0) CUPORT_MMA("m16n8k16", "f32.f16.f16.f32");
  if (kind == 1) CUPORT_MMA("m16n8k16", "f32.bf16.bf16.f32");
  if (kind == 2) CUPORT_MMA("m16n8k8", "f32.tf32.tf32.f32");
  if (kind == 3) CUPORT_MMA("m16n8k32", "s32.s8.s8.s32");
  if (kind == 4) CUPORT_MMA("m16n8k32", "s32.u8.u8.s32");
#endif
  return result == 0 ? c0 : result == 1 ? c1 : result == 2 ? c2 : c3;
}
