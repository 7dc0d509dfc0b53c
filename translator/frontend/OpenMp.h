// OpenMP in the host half, which runs on GCC's library as it does with nvcc.
#pragma once

#include "translator/frontend/Frontend.h"

namespace cuport {

/// Lets `<omp.h>` find the header of the GCC whose C++ library `invocation` uses.
void useGccOpenMpHeader(clang::CompilerInvocation &invocation);

/// Finishes what cuport/openmp/clang_on_gomp.h starts. A construct that it lacks fails `host`.
void bindToGccOpenMp(FrontendResult &host);

} // namespace cuport
