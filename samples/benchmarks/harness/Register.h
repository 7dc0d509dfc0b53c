// Lets the harness, which is plain C++, find the kernels of a .cu file by name.
#pragma once

namespace cuport::bench {

bool registerKernel(const char *name, const void *kernel);

} // namespace cuport::bench

#define REGISTER_KERNEL(name)                                                                      \
  [[maybe_unused]] static const bool name##IsRegistered =                                          \
      cuport::bench::registerKernel(#name, reinterpret_cast<const void *>(name))
