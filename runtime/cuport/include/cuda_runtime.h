/* The CUDA runtime: its C interface, the C++ overloads and, in CUDA code, the device side. */
#pragma once
#define __CUDA_RUNTIME_H__

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __CUDA__
#include <cuport/device.h>
#else
#include <stdlib.h>
#endif

#ifdef __cplusplus
extern "C++" {
#include <utility>

#include "cuport/api/overloads.h"
#ifdef __CUDA__
#include <cuport/device/older_names.h>
#include <cuport/texture/fetches.h>
#include <cuport/texture/surfaces.h>
#endif
}
#endif

/* With --check, the runtime must hold freed memory back from the start. */
#if defined(__CUPORT_CHECK__) && defined(__CUDA__) && !defined(__CUDA_ARCH__)
extern "C" int __cudaWatchFreedMemory(void);
static const int __cuportWatchesFreedMemory = __cudaWatchFreedMemory();
#endif
