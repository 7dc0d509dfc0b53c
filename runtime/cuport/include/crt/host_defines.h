/* The path by which newer programs include CUDA's keywords. */
#pragma once

#include "../host_defines.h"
