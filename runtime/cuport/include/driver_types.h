/* The types and constants of the runtime API, with CUDA 13's values and layouts. */
#pragma once
#define __DRIVER_TYPES_H__

#include "host_defines.h"

#include <limits.h>

typedef enum cudaError {
#define CUPORT_ERROR(name, value, text) name = value,
#include "cuport/types/errors.def"
#undef CUPORT_ERROR
} cudaError_t;

#include "cuport/types/device.h"
#include "cuport/types/execution.h"
#include "cuport/types/graph.h"
#include "cuport/types/graphics.h"
#include "cuport/types/memory.h"
#include "cuport/types/texture.h"
