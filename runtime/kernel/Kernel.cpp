#include "runtime/kernel/Kernel.h"

#include "runtime/device/Properties.h"
#include "runtime/kernel/TextureFeatures.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

/// A program that tries many block shapes or small values would otherwise spend its time building.
constexpr size_t kMostFixedShapes = 4;

std::vector<size_t> layOut(const std::vector<image::Parameter> &parameters) {
  std::vector<size_t> offsets;
  size_t end = 0;
  for (const image::Parameter &parameter : parameters) {
    offsets.push_back(roundUp(end, std::max(parameter.alignment, 1U)));
    end = offsets.back() + parameter.size;
  }
  offsets.push_back(end);
  return offsets;
}

bool mentions(const std::vector<image::Variant> &variants, std::string_view name) {
  return std::ranges::any_of(variants, [&](const image::Variant &variant) {
    return variant.source.find(name) != std::string::npos;
  });
}

} // namespace

Kernel::Kernel(std::shared_ptr<Module> owner, size_t index, const void *stub)
    : module(std::move(owner)), signature(module->outline().kernels[index]),
      variants(module->reader().readVariants(index)), stub(stub),
      parameterOffsets(layOut(signature.parameters)),
      maxDynamicSharedBytes(kDefaultSharedBytes -
                            std::min<size_t>(signature.staticSharedBytes, kDefaultSharedBytes)),
      sharesAtomics(mentions(variants, "cuport_shares_atomics")),
      fetchesTextures(mentions(variants, kTexturesLackMacro)) {}

Program &Kernel::programFor(Memory &memory, const image::Variant &variant, Specialization wanted) {
  if (fetchesTextures) wanted.absentTextureFeatures = TextureFeatures::absent();
  Specialization general = wanted;
  general.blockShape = {};
  general.smallValues = {};
  general.divisors = {};
  if (!variant.usesFixedBlockShape) wanted.blockShape = {};
  Specialization anyDivisors = wanted;
  anyDivisors.divisors = {};

  const std::lock_guard lock(mutex);
  Program *fallback = nullptr, *withAnyDivisors = nullptr;
  size_t fixedShapes = 0;
  bool hasFixedDivisors = false;
  for (const std::unique_ptr<Program> &program : programs) {
    const Specialization &built = program->specialization;
    if (&program->variant != &variant || &program->memory != &memory ||
        built.absentTextureFeatures != wanted.absentTextureFeatures)
      continue;
    if (built == wanted) return *program;
    if (built == general) fallback = program.get();
    if (built == anyDivisors) withAnyDivisors = program.get();
    hasFixedDivisors |= built.divisors != general.divisors && built.divisors != wanted.divisors;
    fixedShapes += built.blockShape[0] != 0 || built.smallValues != general.smallValues;
  }
  // Divisors that change once are likely to change with every launch.
  if (hasFixedDivisors) {
    if (withAnyDivisors) return *withAnyDivisors;
    wanted = anyDivisors;
  }
  if (fixedShapes >= kMostFixedShapes) {
    if (fallback) return *fallback;
    wanted = general;
  }
  return add(memory, variant, wanted);
}

void Kernel::preload(Memory &memory, const image::Variant &variant, const Specialization &wanted) {
  const std::lock_guard lock(mutex);
  if (std::ranges::none_of(programs, [&](const std::unique_ptr<Program> &program) {
        return &program->variant == &variant && &program->memory == &memory &&
               program->specialization == wanted;
      }))
    add(memory, variant, wanted);
}

Program &Kernel::add(Memory &memory, const image::Variant &variant, const Specialization &wanted) {
  return *programs.emplace_back(std::make_unique<Program>(memory, signature, variant, wanted,
                                                          module->outline().flushDenormals));
}

} // namespace cuport::runtime
