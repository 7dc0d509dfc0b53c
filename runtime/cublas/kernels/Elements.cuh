// What cuBLAS's kernels share.
#pragma once

#include "runtime/cublas/Views.h"
#include "runtime/libraries/Numbers.cuh"

namespace cuport::blas {

#define CUPORT_FOR_NUMBER_TYPES(Kernels) \
  template struct Kernels<float>; \
  template struct Kernels<double>; \
  template struct Kernels<cuComplex>; \
  template struct Kernels<cuDoubleComplex>;

CUPORT_NUMBERS bool isIn(Part part, long long i, long long j) {
  return part == Part::All || (part == Part::Lower ? i >= j : i <= j);
}

} // namespace cuport::blas
