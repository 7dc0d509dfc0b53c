/* Written by tools/absent-names. */
/* clang-format off */
#pragma once

#include "../absent.h"

CUPORT_ABSENT_FUNCTIONS("does not provide it",
  cufftGetPlanPropertyInt64, cufftGetSizeMany64, cufftResetPlanProperty, cufftSetPlanPropertyInt64)

CUPORT_ABSENT_TYPES("does not provide it",
  cufftCompatibility, cufftCompatibility_t, cufftProperty, cufftProperty_t)

CUPORT_ABSENT_VALUES("does not provide it",
  CUFFT_COMPATIBILITY_DEFAULT, CUFFT_COMPATIBILITY_FFTW_PADDING, CUFFT_PLAN_NULL, CUFFT_VER_BUILD,
  NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS, NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT)
