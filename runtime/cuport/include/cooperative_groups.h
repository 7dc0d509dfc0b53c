/* Groups of threads that synchronize and exchange values. */
#pragma once
#define _COOPERATIVE_GROUPS_H_

#ifdef __CUDA__
#include "cuport/groups/tiles.h"
#endif
