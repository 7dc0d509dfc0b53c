#include "runtime/cufft/Layout.h"
#include "runtime/libraries/Elementwise.cuh"

namespace cuport::fft {
namespace {

using Holds = Layout::Holds;

/// Lines are counted through rows, planes and the batch.
template <class Real> __device__ Real *elementOf(Signals<Real> signals, Extent extent, size_t line, size_t column, bool isMirrored) {
  const Layout &layout = signals.layout;
  size_t row = line % extent.rows, plane = line / extent.rows % extent.planes;
  if (isMirrored && row) row = extent.rows - row;
  if (isMirrored && plane) plane = extent.planes - plane;
  const size_t index = line / extent.rows / extent.planes * layout.batch + plane * layout.plane + row * layout.row + column * layout.column;
  return signals.start + (layout.holds == Holds::Real ? index : 2 * index);
}

} // namespace

template <class Real> void copySignals(cudaStream_t stream, Extent extent, Signals<Real> from, Signals<Real> to) {
  const size_t columns = to.layout.holds == Holds::HalfSpectrum ? extent.columns / 2 + 1 : extent.columns;
  libraries::forEach(
      dim3(columns, extent.batch * extent.planes * extent.rows), stream,
      [=] __device__(size_t column, unsigned line, unsigned, Signals<Real> from, Signals<Real> to) {
        const bool isMirrored = from.layout.holds == Holds::HalfSpectrum && column > extent.columns / 2;
        const Real *source = isMirrored ? elementOf(from, extent, line, extent.columns - column, true) : elementOf(from, extent, line, column, false);
        Real *target = elementOf(to, extent, line, column, false);
        const Real real = source[0], imaginary = from.layout.holds == Holds::Real ? 0 : source[1];
        target[0] = real;
        if (to.layout.holds != Holds::Real) target[1] = isMirrored ? -imaginary : imaginary;
      },
      from, to);
}

template void copySignals(cudaStream_t, Extent, Signals<float>, Signals<float>);
template void copySignals(cudaStream_t, Extent, Signals<double>, Signals<double>);

} // namespace cuport::fft
