// Half, bfloat16 and fp8 on arbitrary bit patterns: conversions in every mode, and arithmetic.
#include "../Inputs/results.h"
#include <cuda_fp8.h>

constexpr int kCount = 1024;

__host__ __device__ unsigned bits(__half x) { return __half_as_ushort(x); }
__host__ __device__ unsigned bits(__nv_bfloat16 x) { return __bfloat16_as_ushort(x); }
__host__ __device__ unsigned bits(__half2 x) { return bits(x.x) | bits(x.y) << 16; }
__host__ __device__ unsigned bits(__nv_bfloat162 x) { return bits(x.x) | bits(x.y) << 16; }
__device__ unsigned bits(float x) { return x == x ? __float_as_uint(x) : 1; }

// Zeros, infinities and denormals, then any pattern, then numbers of like size.
__host__ __device__ unsigned short pattern(int i, int operand) {
  const unsigned short specials[] = {0, 0x8000, 0x7c00, 0xfc00, 0x7f80, 1, 0x7bff, 0x7fff};
  const unsigned any = scramble(3 * i + operand);
  return i < 256 ? specials[any % 8] : i < 640 ? any : (any & 0x87ff) | 0x3800;
}

#define CONVERSIONS(X, word)                                                                       \
  X(bits(__float2##word(f))) X(bits(__float2##word##_rz(f))) X(bits(__float2##word##_ru(f)))       \
  X(bits(__float2##word##_rd(f))) X(bits(__double2##word(d))) X(bits(__int2##word##_rn(n)))        \
  X(bits(__int2##word##_rz(n))) X(bits(__uint2##word##_ru(n))) X(bits(__ll2##word##_rd(n * 99991LL))) \
  X(bits(__##word##2float(a))) X(__##word##2int_rn(a)) X(__##word##2uint_rd(a))                    \
  X(__##word##2short_ru(a)) X(__##word##2ushort_rz(a)) X(__##word##2ll_rz(a) >> 32)
#define ARITHMETIC(X)                                                                              \
  X(bits(a + b)) X(bits(a - b)) X(bits(a * c)) X(bits(__hfma(a, b, c))) X(bits(b * c + a))         \
  X(bits(c - b * b)) X(bits(__hadd_rn(__hmul_rn(c, c), a))) X(bits(__hadd_sat(a, c)))              \
  X(bits(__hfma_relu(a, b, c))) X(bits(__hmax(a, b))) X(bits(__hmin_nan(a, b))) X(bits((float)-a))        \
  X(bits((float)__habs(a))) X((a < b) + 2 * (a != b) + 4 * __hne(a, b) + 8 * __hgeu(a, b)) X(__hisinf(a)) \
  X(bits(hfloor(a))) X(bits(hrint(a))) X(bits(p + q)) X(bits(p * q - p)) X(bits(__hfma2(q, q, p))) \
  X(bits(__hlt2(p, q))) X(__hle2_mask(p, q)) X(p != q) X(bits(__hmin2(p, q)))                      \
  X(bits(__hcmadd(p, q, p))) X(bits(__shfl_xor_sync(~0u, p, 5)))
#define HALF_CHECKS(X) CONVERSIONS(X, half) ARITHMETIC(X)
#define BFLOAT16_CHECKS(X) CONVERSIONS(X, bfloat16) ARITHMETIC(X)
#define FP8_CHECKS(X)                                                                              \
  X(__nv_fp8_e4m3(f).__x) X(__nv_fp8_e5m2(f).__x) X(__nv_fp8_e4m3(a).__x)                          \
  X(__nv_cvt_float_to_fp8(f, __NV_NOSAT, __NV_E5M2)) X(__nv_cvt_double_to_fp8(d, __NV_NOSAT, __NV_E4M3)) \
  X(bits(__half2float(__nv_cvt_fp8_to_halfraw(i, __NV_E4M3))))                                     \
  X(bits(__half2float(__nv_cvt_fp8_to_halfraw(i, __NV_E5M2))))

#define KERNEL(name, One, Two, word, CHECKS)                                                       \
  __global__ void name(unsigned *out) {                                                            \
    const int i = blockIdx.x * blockDim.x + threadIdx.x, n = (int)scramble(i) >> i % 32;           \
    const One a = __ushort_as_##word(pattern(i, 0)), b = __ushort_as_##word(pattern(i, 1));        \
    const One c = __ushort_as_##word(pattern(i, 2));                                               \
    const Two p(a, b), q(c, a);                                                                    \
    const float f = __uint_as_float(bits((float)a) ^ (scramble(i) & 0xffff) >> i % 17);            \
    const double d = f == f ? f * (1 + 0x1p-40) : 0;                                                        \
    out += i;                                                                                      \
    CHECKS(STORE_RESULT)                                                                           \
  }
KERNEL(halves, __half, __half2, half, HALF_CHECKS)
KERNEL(bfloats, __nv_bfloat16, __nv_bfloat162, bfloat16, BFLOAT16_CHECKS)
KERNEL(quarters, __half, __half2, half, FP8_CHECKS)

__global__ void accumulate(__half *one, __nv_bfloat162 *two) {
  atomicAdd(one + threadIdx.x % 3, __half(0.5f));
  atomicAdd(two, __floats2bfloat162_rn(1, -2));
}

int main() {
  unsigned *out = deviceZeros<unsigned>(64 * kCount);
  halves<<<kCount / 128, 128>>>(out);
  printRows("half", {HALF_CHECKS(NAME_RESULT)}, out, kCount);
  bfloats<<<kCount / 128, 128>>>(out);
  printRows("bfloat16", {BFLOAT16_CHECKS(NAME_RESULT)}, out, kCount);
  quarters<<<kCount / 128, 128>>>(out);
  printRows("fp8", {FP8_CHECKS(NAME_RESULT)}, out, kCount);

  __half *one = deviceZeros<__half>(4);
  __nv_bfloat162 *two = deviceZeros<__nv_bfloat162>(1);
  accumulate<<<2, 50>>>(one, two);
  for (__half sum : download(one, 4)) printf("%g ", (float)sum);
  printf("%08x\n", bits(download(two, 1)[0]));

  std::vector<unsigned> onHost;
  for (int i = 0; i < kCount; i++) {
    const __half a = __ushort_as_half(pattern(i, 0)), b = __ushort_as_half(pattern(i, 1));
    const double d = (int)scramble(i) * 0x1p-20 / (1 << i % 31);
    onHost.insert(onHost.end(), {bits(a + b), bits(a * b), bits(__half(d)), bits(__nv_bfloat16(d)),
                                 bits(__float2half_ru(d)), (unsigned)(int)a});
  }
  printf("host: %08x\n", hashOf(onHost.data(), onHost.size()));
}
