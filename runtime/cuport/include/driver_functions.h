/* Constructors of the structs that describe 3-D memory. */
#pragma once
#define __DRIVER_FUNCTIONS_H__

#include "driver_types.h"

static __inline__ cudaPitchedPtr make_cudaPitchedPtr(void *pointer, size_t pitch, size_t width,
                                                     size_t height) {
  cudaPitchedPtr pitched = {pointer, pitch, width, height};
  return pitched;
}

static __inline__ cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  cudaPos position = {x, y, z};
  return position;
}

static __inline__ cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  cudaExtent extent = {width, height, depth};
  return extent;
}
