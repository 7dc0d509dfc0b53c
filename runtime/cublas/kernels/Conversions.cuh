#pragma once

#include "runtime/cublas/Conversions.h"
#include "runtime/cublas/kernels/Elements.cuh"
#include "runtime/libraries/Convert.cuh"

namespace cuport::blas {
namespace {

// cuBLASLt documents GELU as x / 2 * (1 + tanh(kSlope * (x + kCubic * x^3))).
constexpr float kSlope = 0.7978845608f, kCubic = 0.044715f;

__device__ float tanhOfGelu(float x) { return tanhf(kSlope * (x + kCubic * x * x * x)); }

} // namespace

void addIntegers(cudaStream_t stream, dim3 size, Scalar<int> alpha, Matrix<const float> sums, Scalar<int> beta, Matrix<int> c) {
  forEach(
      size, stream,
      [] __device__(size_t i, unsigned j, unsigned batch, Scalar<int> alpha, Matrix<const float> sums, Scalar<int> beta, Matrix<int> c) {
        at(c, i, j, batch) = valueOf(alpha) * int(at(sums, i, j, batch)) + valueOf(beta) * at(c, i, j, batch);
      },
      alpha, sums, beta, c);
}

void scaleFactor(cudaStream_t stream, Scalar<float> factor, const float *first, const float *second, float *result) {
  launch(
      1, 1, stream,
      [] __device__(Scalar<float> factor, Scalar<float> first, Scalar<float> second, Matrix<float> result) {
        *result.start = valueOf(factor) * (valueOf(first) * valueOf(second));
      },
      factor, Scalar<float>{1, first}, Scalar<float>{1, second}, Matrix<float>{result});
}

void scaleResult(cudaStream_t stream, dim3 size, Matrix<const float> from, const float *scale, const AnyMatrix &to, float *largest) {
  if (largest) check(cudaMemsetAsync(largest, 0, sizeof(float), stream));
  forEach(
      size, stream,
      [] __device__(size_t i, unsigned j, unsigned batch, Matrix<const float> from, Scalar<float> scale, AnyMatrix to, Matrix<unsigned> largest) {
        const float value = at(from, i, j, batch), scaled = valueOf(scale) * value;
        // Sizes are in the order of their bits.
        if (const unsigned bits = __float_as_uint(fabsf(value)); largest.start && bits > *largest.start) atomicMax(largest.start, bits);
        if (to.type == CUDA_R_8F_E4M3) static_cast<__nv_fp8_e4m3 *>(to.start)[indexOf(to, i, j, batch)] = __nv_fp8_e4m3(scaled);
        else if (to.type == CUDA_R_8F_E5M2) static_cast<__nv_fp8_e5m2 *>(to.start)[indexOf(to, i, j, batch)] = __nv_fp8_e5m2(scaled);
        else store(to, i, j, batch, scaled);
      },
      from, Scalar<float>{1, scale}, to, Matrix<unsigned>{reinterpret_cast<unsigned *>(largest)});
}

void sumColumns(cudaStream_t stream, dim3 size, const AnyMatrix &from, const AnyMatrix &sums) {
  // Two rounds give the first one enough threads.
  auto sumEvery = [&](unsigned columns, unsigned step, const AnyMatrix &from, const AnyMatrix &to) {
    forEach(
        dim3(size.x, step, size.z), stream,
        [=] __device__(size_t i, unsigned first, unsigned batch, AnyMatrix from, AnyMatrix to) {
          float sum = 0;
          for (unsigned j = first; j < columns; j += step) sum += load(from, i, j, batch);
          store(to, i, first, batch, sum);
        },
        from, to);
  };
  const unsigned slices = std::clamp(size.y / 64, 1u, 128u);
  const Scratch<float> partial(stream, size.x, slices, size.z);
  sumEvery(size.y, slices, from, partial);
  sumEvery(slices, 1, partial, sums);
}

void finishLayer(cudaStream_t stream, dim3 size, Matrix<const float> from, const AnyMatrix &bias, Activation activation, const AnyMatrix &inputs,
                 const AnyMatrix &to) {
  forEach(
      size, stream,
      [=] __device__(size_t i, unsigned j, unsigned batch, Matrix<const float> from, AnyMatrix bias, AnyMatrix inputs, AnyMatrix to) {
        float value = at(from, i, j, batch);
        if (bias.start) value += load(bias, i, 0, batch);
        if (activation == Activation::GeluSlope) {
          const float x = load(inputs, i, j, batch), t = tanhOfGelu(x);
          value *= 0.5f * (1 + t + x * (1 - t * t) * kSlope * (1 + 3 * kCubic * x * x));
        } else if (inputs.start) {
          store(inputs, i, j, batch, value);
        }
        if (activation == Activation::Relu) value = fmaxf(value, 0);
        if (activation == Activation::Gelu) value = 0.5f * value * (1 + tanhOfGelu(value));
        store(to, i, j, batch, value);
      },
      from, bias, inputs, to);
}

} // namespace cuport::blas
