// What a file's launches show of its kernels' blocks. The front end uses this too, without linking
// the translator.
#pragma once

namespace cuport {

/// On a kernel that its file launches: the letters of the axes along which the block is always 1.
constexpr char kSingleAxes[] = "cuport-single-axes";

} // namespace cuport
