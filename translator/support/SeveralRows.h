// What a file's launches show of its kernels' blocks. The front end uses this too, without linking
// the translator.
#pragma once

namespace cuport {

/// On a kernel that some launch may give a block with a y or a z above one.
constexpr char kSeveralRows[] = "cuport-several-rows";

} // namespace cuport
