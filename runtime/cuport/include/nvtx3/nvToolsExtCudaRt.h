/* Names of the runtime's objects, for NVIDIA's profilers. */
#pragma once
#pragma GCC system_header

#include "../driver_types.h"
#include "nvToolsExt.h"

CUPORT_NVTX_TEXT(void, NameCudaDevice, , int device)
CUPORT_NVTX_TEXT(void, NameCudaStream, , cudaStream_t stream)
CUPORT_NVTX_TEXT(void, NameCudaEvent, , cudaEvent_t event)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
