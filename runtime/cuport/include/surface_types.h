/* The types of surfaces. */
#pragma once
#define __SURFACE_TYPES_H__

#include "driver_types.h"
