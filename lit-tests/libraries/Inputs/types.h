// The numbers that TYPE names: S, D, C or Z.
#include <complex>
#include <cuComplex.h>

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define FOR_S(s, d, c, z) s
#define FOR_D(s, d, c, z) d
#define FOR_C(s, d, c, z) c
#define FOR_Z(s, d, c, z) z
#define BY_TYPE JOIN(FOR_, TYPE)

using T = BY_TYPE(float, double, cuComplex, cuDoubleComplex);
using R = BY_TYPE(float, double, float, double);
using Number = std::complex<double>;
constexpr bool kIsComplex = sizeof(T) > sizeof(R);
