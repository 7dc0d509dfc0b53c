#pragma once

#include "runtime/opencl/BinaryCache.h"
#include "runtime/opencl/DeviceInfo.h"

namespace cuport::runtime {

/// The driver refused a program.
struct BuildFailure {
  std::string log;
};

/// An OpenCL context on one device.
class Context {
public:
  Context(const DeviceInfo &info, int ordinal);

  cl_context handle() const { return context.get(); }
  /// For the runtime's own blocking commands, which belong to no stream.
  cl_command_queue serviceQueue() const { return service.get(); }
  ClQueue createQueue() const;

  /// The name in the cache of what is built from this source. It also serves CUPORT_DUMP.
  std::string keyOf(const std::string &source, const std::string &options,
                    const std::string &entryName, bool isSpirv = false) const;
  /// Builds a program, or takes it from the cache, and gives its kernel. Throws BuildFailure.
  ClKernel buildKernel(const std::string &source, const std::string &options,
                       const std::string &entryName, bool isSpirv = false) const;
  /// The same for a kernel of the runtime's own. Throws an Error.
  ClKernel buildServiceKernel(const std::string &source, const std::string &entryName) const;

  const DeviceInfo &info;
  const int ordinal; ///< The device's number in CUDA.
  const BinaryCache cache = BinaryCache::fromSettings();

private:
  ClProgram loadCached(const std::string &key, const std::string &options) const;

  ClContext context;
  ClQueue service;
};

} // namespace cuport::runtime
