// flags: -ftz=true
// The flag flushes floats, and leaves the 16-bit formats alone.
#include "Inputs/show.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ unsigned bits(__nv_bfloat16 x) { return __bfloat16_as_ushort(x); }

__global__ void tiny(unsigned *out, unsigned zero) {
  const int t = threadIdx.x;
  const __nv_bfloat16 a = __ushort_as_bfloat16(t * 5 + zero), b = __ushort_as_bfloat16(40 - t + zero);
  const __nv_bfloat16 two = __ushort_as_bfloat16(0x4000 + zero);
  const float wide = __uint_as_float(t * 0x23456 + zero);
  unsigned *own = out + 16 * t;
  own[0] = bits(a + b), own[1] = bits(a * two), own[2] = bits(__hfma(a, two, b));
  own[3] = a < b, own[4] = a == b, own[5] = bits(__hmax(a, b)), own[6] = bits(a / two);
  own[7] = __float_as_uint(__bfloat162float(a)), own[8] = bits(__float2bfloat16(wide));
  own[9] = __float_as_uint(__bfloat162float(a) + __bfloat162float(b)), own[10] = bits(a - b);
  own[11] = __half_as_ushort(__ushort_as_half(t + zero) + __ushort_as_half(3));
  own[12] = bits(hsqrt(a)), own[13] = bits(__float2bfloat16_rz(wide));
  own[14] = (bool)a, own[15] = bits(hceil(a));
}

int main() { SHOW(unsigned, 512, tiny<<<1, 32>>>(out, 0)); }
