/* Reductions over a group. */
#pragma once

#include "../cooperative_groups.h"
#ifdef __CUDA__
#include "../cuport/groups/collectives.h"
#endif
