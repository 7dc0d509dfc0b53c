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
  /// Taking times slows some commands down.
  ClQueue createQueue(bool isTimed) const;

  enum class Source : uint8_t { Text, Spirv };
  /// Builds a program, or takes it from the cache, and gives its kernel. Throws BuildFailure.
  ClKernel buildKernel(const std::string &source, const std::string &options,
                       const std::string &entryName, Source kind = Source::Text) const;
  /// The same for a kernel of the runtime's own. Throws an Error.
  ClKernel buildServiceKernel(const std::string &source, const std::string &entryName) const;

  const DeviceInfo &info;
  const int ordinal; ///< The device's number in CUDA.

private:
  ClProgram build(const std::string &source, const std::string &options, Source kind) const;
  /// Null if that fails, as it does for a source that needs more of the header.
  ClProgram buildWithoutHeader(const std::string &source, const std::string &options) const;
  ClProgram loadCached(const std::string &key, const std::string &options) const;

  ClContext context;
  ClQueue service;
  BinaryCache cache = BinaryCache::fromSettings();
};

} // namespace cuport::runtime
