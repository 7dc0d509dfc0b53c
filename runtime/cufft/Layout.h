// Moves signals between a program's layout and one that VkFFT transforms.
#pragma once

#include <cuda_runtime_api.h>

namespace cuport::fft {

/// A transform of lower rank has leading sizes of one.
struct Extent {
  size_t batch = 1, planes = 1, rows = 1, columns = 1;

  size_t signalCount() const { return planes * rows * columns; }
};

struct Layout {
  enum class Holds { Complex, Real, HalfSpectrum };

  Holds holds = Holds::Complex;
  /// The distances in elements between neighbours on each axis of an Extent.
  size_t batch = 0, plane = 0, row = 0, column = 0;

  bool operator==(const Layout &) const = default;
};

template <class Real> struct Signals {
  Real *start;
  Layout layout;
};

/// Where complex signals are wanted, real ones get a zero imaginary part, and half a spectrum its
/// mirror image.
template <class Real>
void copySignals(cudaStream_t stream, Extent extent, Signals<Real> from, Signals<Real> to);

} // namespace cuport::fft
