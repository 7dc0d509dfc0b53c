/* Where CUDA 11 kept this header. */
#pragma once

#include "nvtx3/nvToolsExtCuda.h"
