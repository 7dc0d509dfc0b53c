/* cuFFT with types that are told at run time. Callbacks and plans for several GPUs are absent. */
#pragma once

#include "cufft.h"

#define CUPORT_FFT_TYPED_MANY                                                                      \
  int rank, long long *n, long long *inembed, long long istride, long long idist,                  \
      cudaDataType inputType, long long *onembed, long long ostride, long long odist,              \
      cudaDataType outputType, long long batch, size_t *workBytes, cudaDataType computeType

CUPORT_BEGIN_C
cufftResult cufftXtMakePlanMany(cufftHandle plan, CUPORT_FFT_TYPED_MANY);
cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction);
CUPORT_END_C
