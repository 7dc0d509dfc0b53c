/* Programs include this for the functions of cufft.h; those for several GPUs are absent. */
#pragma once

#include "cufft.h"
