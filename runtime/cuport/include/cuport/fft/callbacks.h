/* cuFFT's callbacks. A call through a pointer reaches only the functions that are compiled or
 * linked with it, so the kernels that make these calls are the program's own. */
#pragma once

#include "../../cufft.h"

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX,
  CUFFT_CB_LD_COMPLEX_DOUBLE,
  CUFFT_CB_LD_REAL,
  CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE,
  CUFFT_CB_ST_REAL,
  CUFFT_CB_ST_REAL_DOUBLE,
  CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

#define CUPORT_FFT_CALLBACKS(P, T)                                                                 \
  typedef T (*cufftCallbackLoad##P)(void *data, size_t offset, void *info, void *shared);          \
  typedef void (*cufftCallbackStore##P)(void *data, size_t offset, T element, void *info,          \
                                        void *shared);
CUPORT_FFT_CALLBACKS(C, cufftComplex)
CUPORT_FFT_CALLBACKS(Z, cufftDoubleComplex)
CUPORT_FFT_CALLBACKS(R, cufftReal)
CUPORT_FFT_CALLBACKS(D, cufftDoubleReal)

/* Where `count` elements lie, along columns, rows, planes and the batch. */
typedef struct {
  unsigned count, sizes[4];
  size_t steps[4];
} cuportFftPlaces;

CUPORT_BEGIN_C
cufftResult cuportFftSetCallback(cufftHandle plan, void **function, cufftXtCallbackType type,
                                 void **info, const void *kernel);
cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type);
CUPORT_END_C

#ifdef __CUDA__
namespace __cuport {

template <class T, bool kStores>
__global__ void callFftCallback(void *function, void *info, void *data, T *packed,
                                cuportFftPlaces places) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= places.count) return;
  size_t offset = 0;
  for (unsigned axis = 0, rest = index; axis < 4; rest /= places.sizes[axis++])
    offset += rest % places.sizes[axis] * places.steps[axis];
  if (kStores)
    ((void (*)(void *, size_t, T, void *, void *))function)(data, offset, packed[index], info,
                                                            nullptr);
  else
    packed[index] = ((T(*)(void *, size_t, void *, void *))function)(data, offset, info, nullptr);
}

} // namespace __cuport

/* As a template, it gives the kernels only to the files that call it. */
template <bool kLoads = true>
cufftResult cufftXtSetCallback(cufftHandle plan, void **function, cufftXtCallbackType type,
                               void **info) {
#define CUPORT_KERNELS(stores)                                                                     \
  (void *)__cuport::callFftCallback<cufftComplex, stores>,                                         \
      (void *)__cuport::callFftCallback<cufftDoubleComplex, stores>,                               \
      (void *)__cuport::callFftCallback<cufftReal, stores>,                                        \
      (void *)__cuport::callFftCallback<cufftDoubleReal, stores>
  const void *kernels[] = {CUPORT_KERNELS(!kLoads), CUPORT_KERNELS(kLoads)};
#undef CUPORT_KERNELS
  return cuportFftSetCallback(plan, function, type, info, kernels[type & 7]);
}
#else
cufftResult cufftXtSetCallback(cufftHandle plan, void **function, cufftXtCallbackType type,
                               void **info)
    __attribute__((error("cuport needs cufftXtSetCallback to be called from a .cu file")));
#endif
