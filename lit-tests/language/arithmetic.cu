// flags: --expt-relaxed-constexpr
// Narrow and wide arithmetic at its edges, and the standard library in device code.
#include "Inputs/show.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <complex>
#include <limits>
#include <tuple>

template <class T> __global__ void edges(long long *out, int zero) {
  const int t = threadIdx.x;
  const T values[] = {T(zero), T(1), T(-1), T(77), T(-100), std::numeric_limits<T>::max(), std::numeric_limits<T>::min()};
  const T a = values[t % 7], b = values[t / 7];
  long long *own = out + 8 * t;
  own[0] = T(a * b + a), own[1] = T(a - b) >> 3, own[2] = T(T(a << (t & 7)) | ~b);
  if (b != 0 && b != T(-1)) own[3] = a / b, own[4] = a % b;
  own[5] = (a < b) + 2 * (a >= 5u) + 4 * !a;
  own[6] = __float_as_int(a), own[7] = __double_as_longlong(b);
}

__global__ void standardLibrary(double *out) {
  const int t = threadIdx.x;
  std::array<int, 3> values{t, 20 - t, 7};
  const auto [low, high] = std::minmax(values[t % 3], values[2]);
  const std::tuple<char, double, std::pair<int, float>> tuple{t, 0.5, {low, high}};
  double sum = std::get<0>(tuple) + std::get<2>(tuple).second + std::clamp(t, 3, 9) + std::max({t, 4, low});
  for (int value : {1, t, 3}) sum += value;
  sum += std::fmod(t, 3.0) + std::ldexp(1.0, t % 5) + std::floor(t / 3.f) + std::isnan(sum) + std::abs(-t);
  out[t] = sum + std::complex<double>(t, 2).real();
}

int main() {
  SHOW(long long, 392, edges<signed char><<<1, 49>>>(out, 0));
  SHOW(long long, 392, edges<unsigned short><<<1, 49>>>(out, 0));
  SHOW(long long, 392, edges<unsigned><<<1, 49>>>(out, 0));
  SHOW(long long, 392, edges<unsigned long long><<<1, 49>>>(out, 0));
  SHOW(long long, 392, edges<bool><<<1, 49>>>(out, 0));
  SHOW(double, 40, standardLibrary<<<1, 40>>>(out));
}
