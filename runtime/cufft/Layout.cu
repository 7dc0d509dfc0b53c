#include "runtime/cufft/Layout.h"
#include "runtime/libraries/Elementwise.cuh"

namespace cuport::fft {
namespace {

using Holds = Layout::Holds;

/// Where a line starts; lines are counted through rows, planes and the batch.
__device__ size_t startOf(size_t line, Extent extent, Layout layout, bool isMirrored) {
  size_t row = line % extent.rows, plane = line / extent.rows % extent.planes;
  if (isMirrored && row) row = extent.rows - row;
  if (isMirrored && plane) plane = extent.planes - plane;
  return line / extent.rows / extent.planes * layout.batch + plane * layout.plane + row * layout.row;
}

size_t linesOf(Extent extent) { return extent.batch * extent.planes * extent.rows; }

} // namespace

template <class Real> void gather(cudaStream_t stream, Extent extent, const Real *from, Layout layout, Real *dense) {
  libraries::forEach(dim3(extent.columns, linesOf(extent)), stream, [=] __device__(size_t column, size_t line, unsigned) {
    Real *to = dense + 2 * (line * extent.columns + column);
    const bool isMirrored = layout.holds == Holds::HalfSpectrum && column > extent.columns / 2;
    const size_t at = isMirrored ? startOf(line, extent, layout, true) + (extent.columns - column) * layout.column
                                 : startOf(line, extent, layout, false) + column * layout.column;
    const bool isReal = layout.holds == Holds::Real;
    const Real real = from[isReal ? at : 2 * at], imaginary = isReal ? 0 : from[2 * at + 1];
    to[0] = real;
    to[1] = isMirrored ? -imaginary : imaginary;
  });
}

template <class Real> void scatter(cudaStream_t stream, Extent extent, const Real *dense, Real *to, Layout layout) {
  const size_t kept = layout.holds == Holds::HalfSpectrum ? extent.columns / 2 + 1 : extent.columns;
  libraries::forEach(dim3(kept, linesOf(extent)), stream, [=] __device__(size_t column, size_t line, unsigned) {
    const Real *from = dense + 2 * (line * extent.columns + column);
    const size_t at = startOf(line, extent, layout, false) + column * layout.column;
    const Real real = from[0], imaginary = from[1];
    if (layout.holds == Holds::Real) {
      to[at] = real;
    } else {
      to[2 * at] = real;
      to[2 * at + 1] = imaginary;
    }
  });
}

template void gather(cudaStream_t, Extent, const float *, Layout, float *);
template void gather(cudaStream_t, Extent, const double *, Layout, double *);
template void scatter(cudaStream_t, Extent, const float *, float *, Layout);
template void scatter(cudaStream_t, Extent, const double *, double *, Layout);

} // namespace cuport::fft
