/* Groups of threads that synchronize and exchange values. */
#pragma once
#define _COOPERATIVE_GROUPS_H_

/* NVIDIA's header brings these in, and programs rely on it. */
#ifdef __cplusplus
#include <cassert>
#include <cfloat>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>
#endif

#ifdef __CUDA__
#include "cuport/groups/tiles.h"
#endif
