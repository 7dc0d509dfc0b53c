// An OpenCL kernel that a person wrote, built and launched as its own host code would.
#pragma once

#include "runtime/diff/replay/Port.h"

namespace cuport::diff {

struct SourceRequest {
  std::string path;
  std::string entry; ///< If empty, the file's only kernel, or else `cudaName`.
  std::string cudaName;
  std::string buildOptions;
  std::optional<uint64_t> localBytes; ///< For each `__local` argument.
};

struct SourcePort {
  std::shared_ptr<Port> port;
  std::string device;
  /// All but the `__local` ones. They take the CUDA kernel's arguments in order, and any further
  /// ones take the device variables of their names.
  std::vector<trace::Parameter> parameters;
};

SourcePort loadSourcePort(const SourceRequest &request);

} // namespace cuport::diff
