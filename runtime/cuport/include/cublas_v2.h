/* cuBLAS. */
#pragma once

#include "cublas_api.h"

#include "cuport/absent/cublas_v2.h"
