// A plan, and the steps that bring a program's signals to one of VkFFT's transforms.
#pragma once

#include "runtime/cufft/Transform.h"

#include <cufft.h>
#include <map>
#include <optional>

namespace cuport::fft {

/// In place, a real row is padded to the size of its half spectrum.
Layout defaultLayout(const Extent &extent, Layout::Holds holds, bool isInPlace);

struct Plan {
  template <class Real> void run(Signals<Real> in, Signals<Real> out, bool isInverse);

  cudaStream_t stream = nullptr;
  cufftType type = CUFFT_C2C;
  /// Empty until the plan is made.
  std::optional<Extent> extent;
  /// The program's own; without them, the layouts depend on whether a call is in place.
  std::optional<std::pair<Layout, Layout>> layouts;
  /// Each is made at its first use, and shared with the work that waits in streams and graphs.
  std::map<Transform::Kind, std::shared_ptr<Transform>> transforms;
};

} // namespace cuport::fft
