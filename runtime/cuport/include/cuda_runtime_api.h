/* The C interface of the CUDA runtime. */
#pragma once
#define __CUDA_RUNTIME_API_H__

#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION

#include "builtin_types.h"
#include "cuport/api/device.h"
#include "cuport/api/execution.h"
#include "cuport/api/graph.h"
#include "cuport/api/memory.h"
#include "cuport/api/refused.h"
#include "cuport/api/texture.h"
