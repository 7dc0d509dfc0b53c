#include "translator/emit/Summary.h"

#include "translator/emit/Description.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr size_t kMaxNames = 8;

using Kind = image::HiddenParameter::Kind;
using Names = std::vector<StringRef>;

std::string listOf(const Names &names) {
  const std::string shown = join(ArrayRef(names).take_front(kMaxNames), ", ");
  if (names.size() <= kMaxNames) return shown;
  return formatv("{0} and {1} more", shown, names.size() - kMaxNames);
}

/// Empty for the arguments that follow from the launch.
StringRef needOf(Kind kind) {
  switch (kind) {
  case Kind::DynamicShared: return "a __local argument of the dynamic shared size";
  case Kind::Symbol: return "a buffer argument for each __device__ or __constant__ variable";
  case Kind::Status: return "a status buffer, for printf and for failures";
  case Kind::Heap: return "a heap buffer, for malloc and new";
  case Kind::Scratch: return "a scratch buffer";
  default: return "";
  }
}

} // namespace

std::string warningsAbout(const std::vector<UnusedTemplate> &unusedTemplates) {
  std::string text;
  for (const UnusedTemplate &unused : unusedTemplates)
    text += formatv("{0}: warning: template kernel '{1}' is left out, as nothing launches it; "
                    "name its arguments with --instantiate '{1}<...>'\n",
                    unused.position, unused.name);
  return text;
}

std::string summaryOf(const SourceFile &source, const std::string &sourceFile) {
  Names all;
  MapVector<StringRef, Names> kernelsByNeed;
  for (auto [kernel, notes] : zip(source.description.kernels, source.notes)) {
    const image::Variant &variant = kernel.variants.front();
    all.emplace_back(variant.entryName);
    const auto record = [&](StringRef need) {
      Names &names = kernelsByNeed[need];
      if (names.empty() || names.back() != all.back()) names.push_back(all.back());
    };
    // Sub-groups are no use to a kernel that needs NVIDIA's scheduling.
    const uint32_t moot = variant.features & image::NvidiaScheduling ? image::WarpOperations : 0U;
    for (const FeatureName &name : kFeatureNames)
      if (variant.features & ~moot & name.feature) record(name.need);
    if (notes.hasConditionalBarriers)
      record("barriers under conditions, for which PoCL may refuse the build; --form=block runs "
             "anywhere");
    if (any_of(variant.blockShapes, [](const auto &shapes) { return shapes.multipleOfX > 1; }))
      record("blocks whose x is a multiple of 32");
    for (const image::HiddenParameter &hidden : variant.hiddenParameters)
      if (!needOf(hidden.kind).empty()) record(needOf(hidden.kind));
  }

  std::string text = formatv("{0}: translated {1} kernel{2}: {3}\n", sourceFile, all.size(),
                             all.size() == 1 ? "" : "s", listOf(all));
  for (const auto &[need, names] : kernelsByNeed)
    text += formatv("  {0}: need{1} {2}\n", listOf(names), names.size() == 1 ? "s" : "", need);
  return text;
}

} // namespace cuport
