// PoCL reads its library of builtins at a context's first link, which takes half a second or more.
// A program that runs for the first time will need it, and often has its data to set up meanwhile.
#pragma once

#include "runtime/opencl/Context.h"

#include <future>
#include <span>

namespace cuport::runtime {

/// A program is known by the kernel images that it has registered.
void noteDeviceCode(std::span<const uint8_t> image);

/// Has the driver read it on another thread, unless the program has run before.
std::future<void> loadLibraryAhead(const Context &context);

} // namespace cuport::runtime
