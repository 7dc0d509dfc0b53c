// The math functions and conversions whose results CUDA fixes to the bit.
#include "../Inputs/results.h"
#include <cuComplex.h>
#include <math_constants.h>

constexpr int kCount = 512;

__device__ long long bits(double x) { return x == x ? __double_as_longlong(x) : 1; }

#define CHECKS(X)                                                                                  \
  X((int)x) X((unsigned)x) X((long long)x) X((unsigned long long)x) X(llrint(x)) X(llround(x))     \
  X(ilogb(x)) X(bits(frexp(x, &n))) X(n) X(bits(modf(x, &whole))) X(bits(whole))                   \
  X(bits(nextafter(x, y))) X(bits(remquo(x, y, &n))) X(isfinite(x) && y != 0 && y == y ? n % 8 : 0) \
  X(bits(scalbn(x, i - 256))) X(bits(fmin(x, y) + 0)) X(bits(fmax(x, y) + 0)) X(bits(fdim(x, y)))  \
  X(bits(__double2float_rz(x))) X(bits(__double2float_ru(x))) X(bits(__ll2float_rd(wide)))         \
  X(bits(__ull2double_ru(wide))) X(__double2ll_rd(x)) X(bits(powf(2, i % 64 - 32)))     \
  X(bits(exp2(Real(i % 200 - 100)))) X(bits(log2f(1 << i % 30)))                              \
  X(bits(cuCabsf(cuCmulf(make_cuComplex(i, 0), cuConjf(make_cuComplex(0, 4))))))                   \
  X(bits(cuCimag(cuCdiv(make_cuDoubleComplex(i, 3), make_cuDoubleComplex(2, 2)))))                 \
  X(bits(CUDART_PI_F) ^ bits(CUDART_LN2_LO) ^ bits(CUDART_INF_F) ^ bits(CUDART_SQRT_2PI))

template <class Real> __device__ Real operand(unsigned seed) {
  const Real specials[] = {0, -0.0, 0.5, -2.5, CUDART_INF, -CUDART_INF, CUDART_NAN, 0x1p31, 0x1p63, 0x1p-140};
  const unsigned any = scramble(seed);
  return any % 4 == 0 ? specials[any / 4 % 10] : ldexp((Real)(int)any / 3, (int)(any % 89) - 50);
}

template <class Real> __global__ void evaluate(long long *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Real x = operand<Real>(i), y = operand<Real>(i + kCount);
  const long long wide = (unsigned long long)scramble(i) * scramble(~i) * 5;
  Real whole;
  int n;
  out += i;
  CHECKS(STORE_RESULT)
}

int main() {
  long long *out = deviceZeros<long long>(32 * kCount);
  evaluate<float><<<kCount / 64, 64>>>(out);
  printRows("float", {CHECKS(NAME_RESULT)}, out, kCount);
  evaluate<double><<<kCount / 64, 64>>>(out);
  printRows("double", {CHECKS(NAME_RESULT)}, out, kCount);
}
