/* The runtime of device code: every CUDA source has this without asking. */
#pragma once

#include "cuda_runtime.h"
