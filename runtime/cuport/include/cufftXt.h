/* cuFFT with types that are told at run time, with callbacks, and for several devices. */
#pragma once

#include "cudalibxt.h"
#include "cufft.h"
#include "cuport/fft/callbacks.h"

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT,
  CUFFT_XT_FORMAT_OUTPUT,
  CUFFT_XT_FORMAT_INPLACE,
  CUFFT_XT_FORMAT_INPLACE_SHUFFLED
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE,
  CUFFT_COPY_DEVICE_TO_HOST,
  CUFFT_COPY_DEVICE_TO_DEVICE
} cufftXtCopyType;

#define CUPORT_FFT_TYPED_MANY                                                                      \
  int rank, long long *n, long long *inembed, long long istride, long long idist,                  \
      cudaDataType inputType, long long *onembed, long long ostride, long long odist,              \
      cudaDataType outputType, long long batch, size_t *workBytes, cudaDataType computeType

CUPORT_BEGIN_C
cufftResult cufftXtMakePlanMany(cufftHandle plan, CUPORT_FFT_TYPED_MANY);
cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction);

cufftResult cufftXtSetGPUs(cufftHandle plan, int count, int *devices);
cufftResult cufftXtMalloc(cufftHandle plan, cudaLibXtDesc **array, cufftXtSubFormat format);
cufftResult cufftXtFree(cudaLibXtDesc *array);
cufftResult cufftXtMemcpy(cufftHandle plan, void *to, void *from, cufftXtCopyType way);
cufftResult cufftXtExecDescriptor(cufftHandle plan, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                  int direction);
cufftResult cufftXtExecDescriptorC2C(cufftHandle plan, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                     int direction);
cufftResult cufftXtExecDescriptorZ2Z(cufftHandle plan, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                     int direction);
CUPORT_END_C

#include "cuport/absent/cufftXt.h"
