/* A part of curand_kernel.h, which some programs name. */
#pragma once

#include "curand_kernel.h"
