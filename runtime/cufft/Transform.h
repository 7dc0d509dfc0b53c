// One of VkFFT's transforms, of signals with no gaps.
#pragma once

#include "runtime/cufft/Layout.h"

#include <compare>
#include <cuport_opencl.h>
#include <memory>
#include <string>

namespace cuport::fft {

class Transform {
public:
  struct Kind {
    bool isDouble, isInverse;
    /// Between real signals and half spectra. In place, a real row is padded to its spectrum's
    /// size.
    bool isReal;
    /// Whether there is a second array, which holds the input, or an inverse's real result.
    bool isOutOfPlace;

    auto operator<=>(const Kind &) const = default;
  };

  Transform(Extent extent, Kind kind);
  ~Transform();

  /// The size of the array that it works in, and of the second one.
  size_t bytes() const;
  size_t otherBytes() const;
  /// Builds its kernels at the first call. Returns why it failed, or nothing.
  std::string enqueue(_cl_command_queue *queue, cuportBuffer signals, cuportBuffer other);

private:
  const Extent extent;
  const Kind kind;
  struct Built;
  std::unique_ptr<Built> built;
};

} // namespace cuport::fft
