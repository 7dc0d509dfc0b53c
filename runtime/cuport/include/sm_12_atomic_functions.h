/* Atomics: every CUDA source has this without asking. */
#pragma once

#include "cuda_runtime.h"
