/* Marks for a profiler. None attaches to this runtime, so they have nothing to do. */
#pragma once
#define __CUDA_PROFILER_API_H__

#include "driver_types.h"

CUPORT_BEGIN_C

cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

CUPORT_END_C
