#include "translator/print/ProgramPrinter.h"

#include "translator/print/BlockPrinter.h"
#include "translator/print/BodyWriter.h"
#include "translator/print/Names.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = CType::Kind;

/// The widest alignment that CUDA's types need.
constexpr uint64_t kDynamicSharedAlignment = 16;

/// The type of a variable in memory: the source's if it has the right size.
const CType *objectType(CTypes &types, const DIType *declared, Type *held, const DataLayout &layout) {
  const CType *type = types.ofSource(declared);
  if (type && type->size == layout.getTypeAllocSize(held)) return type;
  if (held->isArrayTy() && layout.getTypeAllocSize(held) > 0)
    return types.array(objectType(types, nullptr, held->getArrayElementType(), layout),
                       held->getArrayNumElements());
  if (held->isFloatTy() || held->isDoubleTy() || held->isIntegerTy(8) || held->isIntegerTy(32))
    return types.ofValue(*held);
  return types.opaque(layout.getTypeAllocSize(held), layout.getABITypeAlign(held).value());
}

const CType *parameterType(CTypes &types, const Argument &parameter, bool mayAlias) {
  const DataLayout &layout = parameter.getParent()->getDataLayout();
  const DIType *declared = declaredTypeOf(parameter);
  const CType *plain = types.ofValue(*parameter.getType());
  if (Type *held = parameter.getParamByValType()) {
    const CType *type = objectType(types, declared, held, layout);
    uint64_t alignment = parameter.getParamAlign().valueOrOne().value();
    return type->kind == Kind::Struct && type->alignment == alignment ? type : types.opaque(type->size, alignment);
  }
  if (plain->kind != Kind::Pointer) {
    const CType *type = types.ofSource(declared);
    return type && type->isInteger() && plain->isInteger() && type->size == plain->size ? type : plain;
  }
  auto hidden = asHiddenParameter(parameter);
  if (!hidden) {
    const CType *type = types.ofSourcePointer(declared, plain->space, mayAlias);
    return type ? type : plain;
  }
  // Drivers align local memory for the type that the parameter points to.
  if (hidden->kind == image::HiddenParameter::Kind::DynamicShared)
    return types.pointer(types.number(Kind::Unsigned, 32, kDynamicSharedAlignment / 4),
                         {plain->space, false, false, false});
  const CType *held = types.ofSource(declared);
  while (held && held->kind == Kind::Array) held = held->element;
  return types.pointer(held ? held : types.byte(),
                       {plain->space, parameter.onlyReadsMemory(), false, mayAlias});
}

/// The kernel's shared and private variables, each with its type and alignment.
MapVector<const Value *, std::pair<Type *, Align>> objectsOf(const Function &kernel) {
  MapVector<const Value *, std::pair<Type *, Align>> objects;
  for (const Instruction &instruction : instructions(kernel)) {
    if (const auto *local = dyn_cast<AllocaInst>(&instruction))
      objects[local] = {local->getAllocatedType(), local->getAlign()};
    for (const Value *operand : instruction.operand_values())
      if (const auto *shared = dyn_cast<GlobalVariable>(operand))
        objects[shared] = {shared->getValueType(), kernel.getDataLayout().getPreferredAlign(shared)};
  }
  return objects;
}

} // namespace

PrintedKernel ProgramPrinter::add(Function &kernel, const std::string &sourceName, const std::string &preamble) {
  bool isForRuntime = audience == Audience::Runtime;
  removeUnreachableBlocks(kernel);
  expandConstantExpressions(kernel);
  const DataLayout &layout = kernel.getDataLayout();
  PrintedKernel printed;
  // Drivers have functions of their own beyond the standard's, which a suffix stays clear of.
  printed.entryName = claimName(
      legalGlobalName(sourceName + (isForRuntime ? "_kernel" : "")), globalNames);

  Variables variables(kernel);
  auto variableOf = [&](const Value &value) -> Variable & { return variables[variables.numberOf(value)]; };
  for (const Argument &parameter : kernel.args())
    types.spell(variableOf(parameter).type = parameterType(types, parameter, isForRuntime));
  auto objects = objectsOf(kernel);
  for (auto &[object, storage] : objects) {
    Variable &variable = variableOf(*object);
    types.spell(variable.type = objectType(types, variable.sourceType, storage.first, layout));
  }

  ExpressionPrinter expressions(layout, types, helpers, variables, isForRuntime);
  Statements body = structure(kernel, printBlocks(kernel, expressions, variables, isForRuntime));
  BodyWriter writer(body, variables, types, globalNames);

  SmallVector<std::string> parameters;
  for (const Argument &parameter : kernel.args()) {
    std::string name = printed.parameterNames.emplace_back(writer.nameAtTop(variables.numberOf(parameter)));
    bool isRestrict = parameter.hasNoAliasAttr() && !parameter.hasByValAttr();
    parameters.push_back(types.spell(variableOf(parameter).type, isRestrict ? "restrict " + name : name));
  }
  kernels += "\n" + preamble + "__kernel void " + printed.entryName + "(" + join(parameters, ", ") +
             (isForRuntime ? " CUPORT_EXTRA_PARAMETERS) {\n" : ") {\n");
  for (auto &[object, storage] : objects) {
    const CType *type = variableOf(*object).type;
    kernels += (isa<GlobalVariable>(object) ? "  __local " : "  ") +
               types.spell(type, writer.nameAtTop(variables.numberOf(*object)));
    if (storage.second > type->alignment)
      kernels += " __attribute__((aligned(" + std::to_string(storage.second.value()) + ")))";
    kernels += ";\n";
  }
  kernels += (isForRuntime ? "  CUPORT_PROLOGUE\n" : "") + writer.write() + "}\n";
  return printed;
}

std::string ProgramPrinter::text() const {
  std::string text = "#pragma OPENCL FP_CONTRACT OFF\n";
  if (needsFp64()) text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  if (audience == Audience::People && StringRef(helpers.source() + kernels).contains("CUPORT_NVIDIA"))
    text += "#if defined(cl_nv_pragma_unroll) && !defined(CUPORT_NVIDIA)\n#define CUPORT_NVIDIA 1\n#endif\n";
  for (const std::string *part : {&types.definitions(), &helpers.source()})
    if (!part->empty()) text += "\n" + *part;
  return text + kernels;
}

} // namespace cuport::print
