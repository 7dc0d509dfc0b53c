// The kernels as one unit, so that CUDA's headers are compiled once.
#include "runtime/cusparse/kernels/Merges.cuh"
#include "runtime/cusparse/kernels/Moves.cuh"
#include "runtime/cusparse/kernels/Products.cuh"
#include "runtime/cusparse/kernels/Solves.cuh"
#include "runtime/cusparse/kernels/Structure.cuh"
#include "runtime/libraries/Convert.cuh"
