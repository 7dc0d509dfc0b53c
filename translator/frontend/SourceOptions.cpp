#include "translator/frontend/SourceOptions.h"

#include "translator/system/Installation.h"

#include <algorithm>

namespace cuport {

bool SourceOptions::usesOpenMp() const {
  return std::ranges::any_of(compilerFlags, [](const std::string &flag) {
    return flag == "-fopenmp" || flag.starts_with("-fopenmp=");
  });
}

Arguments toolkitFlags(const SourceOptions &options) {
  const std::string major = std::to_string(kCudaMajor);
  const std::string minor = std::to_string(kCudaMinor);
  Arguments flags = {"-D__NVCC__",
                     "-D__CUPORT__",
                     "-D__CUDA_ARCH_LIST__=800",
                     "-D__CUDACC_VER_MAJOR__=" + major,
                     "-D__CUDACC_VER_MINOR__=" + minor,
                     "-D__CUDACC_VER_BUILD__=" + std::to_string(kCudaBuild),
                     "-D__CUDA_API_VER_MAJOR__=" + major,
                     "-D__CUDA_API_VER_MINOR__=" + minor,
                     "-isystem",
                     includeFolder()};
  if (const std::string folder = ccclFolder(); !folder.empty()) append(flags, {"-isystem", folder});
  if (options.perThreadDefaultStream) flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  return flags;
}

} // namespace cuport
