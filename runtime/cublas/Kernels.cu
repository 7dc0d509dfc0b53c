// The kernels for what CLBlast lacks, as one unit, so that CUDA's headers are compiled once.
#include "runtime/cublas/kernels/Conversions.cuh"
#include "runtime/cublas/kernels/Matrices.cuh"
#include "runtime/cublas/kernels/Rotations.cuh"
#include "runtime/cublas/kernels/Solves.cuh"
#include "runtime/cublas/kernels/Vectors.cuh"
