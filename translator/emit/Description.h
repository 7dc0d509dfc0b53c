// Words for what a kernel image holds, shared by the manifest, the host code and the summary.
#pragma once

#include "runtime/image/KernelImage.h"

#include <llvm/ADT/StringRef.h>

namespace cuport {

struct FeatureName {
  image::Feature feature;
  llvm::StringRef key;
  llvm::StringRef need; ///< Follows "needs".
};

constexpr FeatureName kFeatureNames[] = {
    {image::Fp64, "fp64", "double precision"},
    {image::Int64Atomics, "int64-atomics", "64-bit atomics"},
    {image::ExactDivide, "exact-divide", "the build option -cl-fp32-correctly-rounded-divide-sqrt"},
    {image::WarpOperations, "warp-operations",
     "NVIDIA's driver, or -DCUPORT_SUBGROUPS and sub-groups of 32; "
     "--form=block runs anywhere"},
    {image::NvidiaScheduling, "nvidia-scheduling",
     "NVIDIA's thread scheduling; --form=block runs anywhere"},
    {image::StoredPointers, "stored-pointers",
     "shared virtual memory, as it follows pointers that are kept in memory"},
};

/// `dynamic-shared`
llvm::StringRef roleOf(image::HiddenParameter::Kind kind);

/// A name in C for each symbol: the one that kernels use for it, and no two alike.
std::vector<std::string> symbolNames(const image::KernelImage &image);

/// The features that any kernel needs.
uint32_t featuresOf(const image::KernelImage &image);

/// `text`, with nothing that could end a line comment or continue it.
std::string asComment(llvm::StringRef text);

/// The comment that a file of OpenCL C starts with.
std::string headingOf(const image::KernelImage &image, const std::string &sourceFile);

/// The options of clBuildProgram. Not every driver takes the one for exact division.
std::string buildOptionsOf(const image::KernelImage &image, bool withDivision);

} // namespace cuport
