/* Written by tools/absent-names. */
/* clang-format off */
#pragma once

#include "../absent.h"

CUPORT_ABSENT_FUNCTIONS("does not provide it",
  cufftXtExecDescriptorC2R, cufftXtExecDescriptorD2Z, cufftXtExecDescriptorR2C,
  cufftXtExecDescriptorZ2D, cufftXtGetSizeMany, cufftXtQueryPlan, cufftXtSetCallbackSharedSize,
  cufftXtSetJITCallback, cufftXtSetWorkArea, cufftXtSetWorkAreaPolicy)

CUPORT_ABSENT_TYPES("does not provide it",
  cudaLibXtCopyType, cudaXtCopyType_t, cufftJITCallbackLoadC, cufftJITCallbackLoadD,
  cufftJITCallbackLoadR, cufftJITCallbackLoadZ, cufftJITCallbackStoreC, cufftJITCallbackStoreD,
  cufftJITCallbackStoreR, cufftJITCallbackStoreZ, cufftXt1dFactors, cufftXt1dFactors_t,
  cufftXtQueryType, cufftXtQueryType_t, cufftXtWorkAreaPolicy, cufftXtWorkAreaPolicy_t)

CUPORT_ABSENT_VALUES("does not provide it",
  CUDA_XT_DESCRIPTOR_VERSION, CUFFT_COPY_UNDEFINED, CUFFT_FORMAT_UNDEFINED, CUFFT_QUERY_1D_FACTORS,
  CUFFT_QUERY_UNDEFINED, CUFFT_WORKAREA_MINIMAL, CUFFT_WORKAREA_PERFORMANCE, CUFFT_WORKAREA_USER,
  CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED, CUFFT_XT_FORMAT_DISTRIBUTED_INPUT,
  CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT)
