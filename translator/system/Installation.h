// Where the running program finds cuport's other files. A build tree and an installed one are
// alike.
#pragma once

#include <string>

namespace cuport {

/// The folder shaped like a CUDA toolkit: `bin/nvcc`, `include` and `lib64`.
const std::string &toolkitFolder();
std::string includeFolder();
std::string libraryFolder();

/// The user's folder for files that can be made again; empty if there is no home folder.
std::string cacheFolder();
/// Where Thrust, CUB and libcu++ are. Empty if they are missing, or on the default path.
std::string ccclFolder();

const char *clangProgram();
/// The path of `llvm-spirv` or of one of SPIRV-Tools; empty if it is not installed.
std::string spirvProgram(const std::string &name);

const char *cuportVersion();

/// The CUDA release that cuport stands in for.
constexpr unsigned kCudaMajor = 13;
constexpr unsigned kCudaMinor = 0;
constexpr unsigned kCudaBuild = 88;

} // namespace cuport
