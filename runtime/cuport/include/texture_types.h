/* The types of textures. */
#pragma once
#define __TEXTURE_TYPES_H__

#include "driver_types.h"
