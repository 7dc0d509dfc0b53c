/* NVIDIA keeps the definitions in a header of this name. */
#include "cuda_fp16.h"
