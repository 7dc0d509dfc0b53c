#include "translator/pipeline/Describe.h"

#include "translator/analyze/PointerUses.h"
#include "translator/analyze/TypeLayout.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace cuport {
namespace {

std::string spellingOf(const DIType *type) {
  if (!type) return "void";
  const auto *derived = dyn_cast<DIDerivedType>(type);
  if (!derived || type->getTag() == dwarf::DW_TAG_typedef)
    return type->getName().empty() ? "(unnamed)" : type->getName().str();
  std::string base = spellingOf(derived->getBaseType());
  auto qualified = [&](const std::string &word) {
    return base.ends_with("*") ? base + word : word + " " + base;
  };
  switch (type->getTag()) {
  case dwarf::DW_TAG_pointer_type: return base + (base.ends_with("*") ? "*" : " *");
  case dwarf::DW_TAG_reference_type: return base + " &";
  case dwarf::DW_TAG_const_type: return qualified("const");
  case dwarf::DW_TAG_volatile_type: return qualified("volatile");
  default: return base;
  }
}

image::Parameter describeParameter(const Argument &argument) {
  const DataLayout &layout = argument.getParent()->getDataLayout();
  Type *record = argument.getParamByValType(), *type = record ? record : argument.getType();
  image::Parameter parameter;
  parameter.name = argument.getName();
  parameter.cudaType = spellingOf(declaredTypeOf(argument));
  parameter.layout = layoutOf(declaredTypeOf(argument));
  parameter.size = layout.getTypeAllocSize(type);
  parameter.alignment =
      (record ? argument.getParamAlign().valueOrOne() : layout.getABITypeAlign(type)).value();
  parameter.isPointer = type->isPointerTy();
  parameter.mayBeWritten = parameter.isPointer && !isOnlyLoadedFrom(argument);
  return parameter;
}

} // namespace

image::Kernel describeKernel(const Function &kernel, const KernelFacts &facts) {
  SourcePosition position = positionOf(kernel);
  image::Kernel description;
  description.name = kernel.getName();
  description.sourceName = sourceNameOf(kernel);
  description.file = position.file;
  description.line = position.line;
  for (const Argument &argument : kernel.args())
    if (!asHiddenParameter(argument)) description.parameters.push_back(describeParameter(argument));
  description.staticSharedBytes = facts.sharedBytes;
  description.maxThreadsPerBlock = maxThreadsOf(kernel);
  description.usesGridSync = facts.hasGridBarriers;
  return description;
}

} // namespace cuport
