#include "translator/support/Kernels.h"

#include "translator/support/AddressSpaces.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr StringLiteral kKernel = "cuport-kernel";
constexpr StringLiteral kMaxThreads = "cuport-max-threads";
constexpr StringLiteral kHidden = "cuport-hidden";
constexpr StringLiteral kTypes = "cuport.types";

using Kind = image::HiddenParameter::Kind;

Type *typeOfHidden(LLVMContext &context, Kind kind) {
  switch (kind) {
  case Kind::DynamicShared: return PointerType::get(context, kSharedSpace);
  case Kind::Symbol:
  case Kind::Status:
  case Kind::Heap:
  case Kind::Scratch: return PointerType::get(context, kGlobalSpace);
  default: return Type::getInt32Ty(context);
  }
}

} // namespace

void markKernels(Module &module) {
  NamedMDNode *annotations = module.getNamedMetadata("nvvm.annotations");
  if (!annotations) return;
  for (const MDNode *entry : annotations->operands()) {
    auto *function = mdconst::dyn_extract_or_null<Function>(entry->getOperand(0));
    if (!function || function->isDeclaration()) continue;
    for (unsigned i = 1; i + 1 < entry->getNumOperands(); i += 2) {
      StringRef key = cast<MDString>(entry->getOperand(i))->getString();
      if (key == "kernel") function->addFnAttr(kKernel);
      if (key != "maxntidx") continue;
      uint64_t threads = mdconst::extract<ConstantInt>(entry->getOperand(i + 1))->getZExtValue();
      function->addFnAttr(kMaxThreads, std::to_string(threads));
    }
  }
  annotations->eraseFromParent();
}

bool isKernel(const Function &function) { return function.hasFnAttribute(kKernel); }

std::vector<Function *> kernelsOf(Module &module) {
  std::vector<Function *> kernels;
  for (Function &function : module)
    if (isKernel(function)) kernels.push_back(&function);
  return kernels;
}

unsigned maxThreadsOf(const Function &kernel) {
  return std::min<uint64_t>(kernel.getFnAttributeAsParsedInteger(kMaxThreads, kMaxBlockThreads),
                            kMaxBlockThreads);
}

Function *retypeParameters(Function &kernel, const std::vector<Type *> &types) {
  Function *retyped = Function::Create(FunctionType::get(kernel.getReturnType(), types, false),
                                       kernel.getLinkage());
  kernel.getParent()->getFunctionList().insert(kernel.getIterator(), retyped);
  retyped->takeName(&kernel);
  retyped->setAttributes(kernel.getAttributes());
  retyped->copyMetadata(&kernel, 0);
  retyped->setIsNewDbgInfoFormat(kernel.IsNewDbgInfoFormat);
  retyped->splice(retyped->begin(), &kernel);
  for (auto [before, after] : zip(kernel.args(), retyped->args())) {
    after.takeName(&before);
    if (before.getType() == after.getType()) before.replaceAllUsesWith(&after);
  }
  kernel.replaceAllUsesWith(retyped);
  return retyped;
}

Argument *hiddenParameter(Function *&kernel, const image::HiddenParameter &parameter) {
  for (Argument &argument : kernel->args()) {
    auto hidden = asHiddenParameter(argument);
    if (hidden && hidden->kind == parameter.kind && hidden->index == parameter.index)
      return &argument;
  }
  LLVMContext &context = kernel->getContext();
  std::vector<Type *> types = kernel->getFunctionType()->params();
  types.push_back(typeOfHidden(context, parameter.kind));
  Function *extended = retypeParameters(*kernel, types);
  kernel->eraseFromParent();
  kernel = extended;
  Argument *added = kernel->getArg(types.size() - 1);
  setHidden(*added, parameter);
  return added;
}

void setHidden(Argument &argument, const image::HiddenParameter &parameter) {
  argument.setName(parameter.name);
  std::string code =
      std::to_string(static_cast<int>(parameter.kind)) + ":" + std::to_string(parameter.index);
  argument.addAttr(Attribute::get(argument.getContext(), kHidden, code));
}

std::optional<image::HiddenParameter> asHiddenParameter(const Argument &argument) {
  Attribute code = argument.getParent()->getAttributes().getParamAttr(argument.getArgNo(), kHidden);
  if (!code.isValid()) return std::nullopt;
  auto [kind, index] = code.getValueAsString().split(':');
  return image::HiddenParameter{static_cast<Kind>(std::stoi(kind.str())),
                                static_cast<uint32_t>(std::stoul(index.str())),
                                argument.getName().str()};
}

const DIType *declaredTypeOf(const Argument &argument) {
  const MDNode *types = argument.getParent()->getMetadata(kTypes);
  if (!types || argument.getArgNo() >= types->getNumOperands()) return nullptr;
  return cast_or_null<DIType>(types->getOperand(argument.getArgNo()));
}

void setDeclaredType(Argument &argument, const DIType *type) {
  Function &function = *argument.getParent();
  SmallVector<Metadata *> types;
  for (const Argument &each : function.args())
    types.push_back(const_cast<DIType *>(&each == &argument ? type : declaredTypeOf(each)));
  function.setMetadata(kTypes, MDNode::get(function.getContext(), types));
}

} // namespace cuport
