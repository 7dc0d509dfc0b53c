// Moves signals between a program's layout and the dense complex one that is transformed.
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

/// Real signals get a zero imaginary part, and half a spectrum its mirror image.
template <class Real>
void gather(cudaStream_t stream, Extent extent, const Real *from, Layout layout, Real *dense);
template <class Real>
void scatter(cudaStream_t stream, Extent extent, const Real *dense, Real *to, Layout layout);

} // namespace cuport::fft
