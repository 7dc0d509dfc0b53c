/* Names of the driver API's objects, for NVIDIA's profilers. */
#pragma once
#pragma GCC system_header

#include "../cuda.h"
#include "nvToolsExt.h"

CUPORT_NVTX_TEXT(void, NameCuDevice, , CUdevice device)
CUPORT_NVTX_TEXT(void, NameCuContext, , CUcontext context)
CUPORT_NVTX_TEXT(void, NameCuStream, , CUstream stream)
CUPORT_NVTX_TEXT(void, NameCuEvent, , CUevent event)

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA
