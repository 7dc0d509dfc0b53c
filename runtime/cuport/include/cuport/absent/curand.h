/* Written by tools/absent-names. */
/* clang-format off */
#pragma once

#include "../absent.h"
typedef struct curandDiscreteDistribution_st *curandDiscreteDistribution_t;
typedef struct curandDistributionM2Shift_st *curandDistributionM2Shift_t;
typedef struct curandDistributionShift_st *curandDistributionShift_t;
typedef struct curandHistogramM2_st *curandHistogramM2_t;

CUPORT_ABSENT_FUNCTIONS("does not provide it",
  curandCreatePoissonDistribution, curandDestroyDistribution, curandGenerateBinomial,
  curandGenerateBinomialMethod, curandGeneratePoisson, curandGeneratePoissonMethod,
  curandGetScrambleConstants32, curandGetScrambleConstants64)

CUPORT_ABSENT_TYPES("does not provide it",
  cudaEmulationMantissaControl, cudaEmulationMantissaControl_t, cudaEmulationSpecialValuesSupport,
  cudaEmulationSpecialValuesSupport_t, cudaEmulationStrategy, cudaEmulationStrategy_t,
  curandDistribution_t, curandHistogramM2K_t, curandHistogramM2V_t, curandMethod, curandMethod_t)

CUPORT_ABSENT_VALUES("does not provide it",
  CUDA_EMULATION_MANTISSA_CONTROL_DYNAMIC, CUDA_EMULATION_MANTISSA_CONTROL_FIXED,
  CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT, CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_INFINITY,
  CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_NAN, CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_NONE,
  CUDA_EMULATION_STRATEGY_DEFAULT, CUDA_EMULATION_STRATEGY_EAGER,
  CUDA_EMULATION_STRATEGY_PERFORMANT, CURAND_3RD, CURAND_BINARY_SEARCH, CURAND_CHOOSE_BEST,
  CURAND_DEFINITION, CURAND_DISCRETE_GAUSS, CURAND_FAST_REJECTION, CURAND_HITR, CURAND_ITR,
  CURAND_KNUTH, CURAND_M1, CURAND_M2, CURAND_POISSON, CURAND_REJECTION, CURAND_VER_BUILD)
