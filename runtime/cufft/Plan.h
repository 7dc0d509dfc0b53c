// A plan, and the steps that bring a program's signals to one of VkFFT's transforms.
#pragma once

#include "runtime/cufft/Transform.h"
#include "runtime/libraries/Calls.h"

#include <cufftXt.h>
#include <map>
#include <optional>
#include <vector>

namespace cuport::fft {

/// In place, a real row is padded to the size of its half spectrum.
Layout defaultLayout(const Extent &extent, Layout::Holds holds, bool isInPlace);

/// A program's function that reads or writes each element, and the kernel that calls it.
struct Callback {
  void *function = nullptr, *info = nullptr;
  const void *kernel = nullptr;
};

struct Plan {
  template <class Real> void runWithCallbacks(Signals<Real> in, Signals<Real> out, bool isInverse);
  template <class Real> void run(Signals<Real> in, Signals<Real> out, bool isInverse);

  cudaStream_t stream = nullptr;
  cufftType type = CUFFT_C2C;
  /// Empty until the plan is made.
  std::optional<Extent> extent;
  /// The program's own; without them, the layouts depend on whether a call is in place.
  std::optional<std::pair<Layout, Layout>> layouts;
  /// Each is made at its first use, and shared with the work that waits in streams and graphs.
  std::map<Transform::Kind, std::shared_ptr<Transform>> transforms;
  Callback load, store;
  /// Those of cufftXtSetGPUs.
  std::vector<int> devices;
};

Plan &planOf(cufftHandle handle);

template <class Body> cufftResult guarded(Body body) {
  return libraries::statusOf<CUFFT_INVALID_VALUE, CUFFT_NOT_SUPPORTED, CUFFT_ALLOC_FAILED,
                             CUFFT_EXEC_FAILED>(body);
}

} // namespace cuport::fft
