// A warp's lanes all load before any stores, and kernels that update an array in place may count
// on that.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

enum class InPlace : uint8_t {
  None,
  /// A thread may read an element that another writes, as in `a[t] = a[n - t]`. In a larger block
  /// that would be a race between warps too.
  Anywhere,
  /// The two may always be of one warp, as in `a[t] = a[t ^ 1]`.
  WithinWarps,
};

InPlace inPlaceWorkOf(llvm::Function &kernel);

} // namespace cuport::block
