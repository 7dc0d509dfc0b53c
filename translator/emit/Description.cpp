#include "translator/emit/Description.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace cuport {

using Kind = image::HiddenParameter::Kind;

StringRef roleOf(Kind kind) {
  switch (kind) {
  case Kind::DynamicShared: return "dynamic-shared";
  case Kind::DynamicSharedBytes: return "dynamic-shared-bytes";
  case Kind::Symbol: return "symbol";
  case Kind::Status: return "status";
  case Kind::Heap: return "heap";
  case Kind::Scratch: return "scratch";
  case Kind::GridDim: return "grid-size";
  case Kind::BlockDim: return "block-size";
  case Kind::Phase: return "phase";
  case Kind::BlocksPerWorker: return "blocks-per-worker";
  }
  llvm_unreachable("every kind has a role");
}

std::vector<std::string> symbolNames(const image::KernelImage &image) {
  std::vector<std::string> names(image.symbols.size());
  for (const image::Kernel &kernel : image.kernels)
    for (const image::HiddenParameter &hidden : kernel.variants.front().hiddenParameters)
      if (hidden.kind == Kind::Symbol && names[hidden.index].empty())
        names[hidden.index] = hidden.name;
  StringSet<> taken;
  for (auto [index, name] : enumerate(names)) {
    if (name.empty()) name = "symbol" + std::to_string(index);
    while (!taken.insert(name).second) name += "_" + std::to_string(index);
  }
  return names;
}

uint32_t featuresOf(const image::KernelImage &image) {
  uint32_t features = 0;
  for (const image::Kernel &kernel : image.kernels) features |= kernel.variants.front().features;
  return features;
}

std::string asComment(StringRef text) {
  std::string comment = text.str();
  std::ranges::replace_if(comment, [](char one) { return !isPrint(one) || one == '\\'; }, '?');
  return comment;
}

std::string headingOf(const image::KernelImage &image, const std::string &sourceFile) {
  return "// The kernels of " + asComment(sys::path::filename(sourceFile)) +
         ", from cuport-translate.\n// Build with " + buildOptionsOf(image, /*withDivision=*/true) +
         "\n\n";
}

std::string buildOptionsOf(const image::KernelImage &image, bool withDivision) {
  std::string options = "-cl-std=CL1.2";
  if (withDivision && (featuresOf(image) & image::ExactDivide))
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (image.flushDenormals) options += " -cl-denorms-are-zero";
  return options;
}

} // namespace cuport
