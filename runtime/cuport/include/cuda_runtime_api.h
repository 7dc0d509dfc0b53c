/* The C interface of the CUDA runtime. */
#pragma once
#define __CUDA_RUNTIME_API_H__

#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) || defined(__CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define CUPORT_PRAGMA(text) _Pragma(#text)
#define CUPORT_PER_THREAD(name, suffix) CUPORT_PRAGMA(redefine_extname name name##suffix)
#include "cuport/api/per_thread.def"
#undef CUPORT_PER_THREAD
#undef CUPORT_PRAGMA
#endif

#include "builtin_types.h"
#include "cuport/api/device.h"
#include "cuport/api/execution.h"
#include "cuport/api/graph.h"
#include "cuport/api/memory.h"
#include "cuport/api/refused.h"
#include "cuport/api/texture.h"

#include "cuport/absent/cuda_runtime_api.h"

/* With fp8, CCCL would also want the exponent-only type and the fp6 and fp4 headers. It reads this
 * header before it decides. */
#ifndef CCCL_DISABLE_NVFP8_SUPPORT
#define CCCL_DISABLE_NVFP8_SUPPORT 1
#endif
