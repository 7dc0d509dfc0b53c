#include "translator/driver/Registration.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr StringRef kWrapperName = "__cuda_fatbin_wrapper";
constexpr unsigned kWrapperImageField = 2;
constexpr StringRef kLinkedPrefix = "__cudaRegisterLinkedBinary";
/// The first priority that is not reserved for the C++ library.
constexpr unsigned kEarlyPriority = 101;

/// Clang registers after the file's static constructors have run, but those may launch kernels.
void registerFirst(Module &host) {
  const Function *registration = host.getFunction("__cuda_module_ctor");
  GlobalVariable *list = host.getNamedGlobal("llvm.global_ctors");
  if (!registration || !list) return;
  auto *entries = cast<ConstantArray>(list->getInitializer());
  SmallVector<Constant *> changed;
  for (Value *operand : entries->operands()) {
    auto *entry = cast<ConstantStruct>(operand);
    Constant *priority = entry->getOperand(0);
    if (entry->getOperand(1) == registration)
      priority = ConstantInt::get(priority->getType(), kEarlyPriority);
    changed.push_back(ConstantStruct::get(entry->getType(), priority, entry->getOperand(1),
                                          entry->getOperand(2)));
  }
  list->setInitializer(ConstantArray::get(entries->getType(), changed));
}

/// A makefile may link with gcc and -L/usr/local/cuda/lib64. NVIDIA's runtime then fails every
/// launch, which few programs check. So the file looks for a function that only ours has.
void requireOwnRuntime(Module &host) {
  Function *registration = host.getFunction("__cuda_module_ctor");
  if (!registration) return;
  IRBuilder<> builder(&*registration->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  constexpr StringRef kOwnFunction = "__cudaVariableNamed";
  Function *own = host.getFunction(kOwnFunction);
  if (!own)
    own = Function::Create(FunctionType::get(builder.getVoidTy(), /*isVarArg=*/false),
                           GlobalValue::ExternalWeakLinkage, kOwnFunction, host);
  Value *isMissing = builder.CreateIsNull(own);
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(isMissing, builder.GetInsertPoint(), /*Unreachable=*/true));
  const std::string message =
      "cuport: " + host.getSourceFileName() +
      " was compiled by cuport-cc, but the program has NVIDIA's CUDA runtime; link with cuport-cc, "
      "name cuport's lib64 with the first -L, or give CMake -DCUDAToolkit_ROOT\n";
  const auto call = [&](StringRef name, ArrayRef<Value *> arguments) {
    builder.CreateCall(
        host.getOrInsertFunction(name, FunctionType::get(builder.getInt32Ty(), /*isVarArg=*/true)),
        arguments);
  };
  call("dprintf", {builder.getInt32(2), builder.CreateGlobalString("%s"),
                   builder.CreateGlobalString(message)});
  call("_Exit", {builder.getInt32(1)});
}

/// Each file launches its own instance of a template, which sees that file's variables, as with
/// nvcc 13. The stub's name stays for files that only declare the kernel.
void keepToFile(Function &stub) {
  const std::string name = stub.getName().str();
  const GlobalValue::VisibilityTypes visibility = stub.getVisibility();
  stub.setName(name + ".own");
  stub.setComdat(nullptr);
  stub.setLinkage(GlobalValue::InternalLinkage);
  GlobalAlias::create(GlobalValue::WeakAnyLinkage, name, &stub)->setVisibility(visibility);
}

/// Clang gives a kernel's host stub a name of its own. C++ files, which know nothing of kernels,
/// refer to it by the kernel's name.
void nameStubs(Module &host, bool isRelocatable) {
  Function *registerFunction = host.getFunction("__cudaRegisterFunction");
  if (!registerFunction) return;
  for (User *user : registerFunction->users()) {
    const auto *call = dyn_cast<CallInst>(user);
    auto *stub = call ? dyn_cast<Function>(call->getArgOperand(1)) : nullptr;
    if (!stub || stub->isDeclaration() || stub->hasLocalLinkage()) continue;
    const Constant *text = cast<GlobalVariable>(call->getArgOperand(2))->getInitializer();
    const StringRef name = cast<ConstantDataArray>(text)->getAsCString();
    const bool isInManyFiles = stub->isWeakForLinker();
    if (!host.getNamedValue(name))
      GlobalAlias::create(isInManyFiles ? GlobalValue::WeakAnyLinkage : stub->getLinkage(), name,
                          stub)
          ->setVisibility(stub->getVisibility());
    if (isInManyFiles && !isRelocatable) keepToFile(*stub);
  }
}

} // namespace

void prepareRegistration(Module &host, StringRef unitId) {
  GlobalVariable *wrapper = host.getNamedGlobal(kWrapperName);
  if (!wrapper) return;
  // NVIDIA's tools would take what is in their sections for their own.
  for (GlobalVariable &variable : host.globals())
    if (variable.getSection().starts_with(".nv") || variable.getSection().starts_with("__nv_"))
      variable.setSection("");
  // -fsanitize=address would pad it, before the image is put in.
  GlobalValue::SanitizerMetadata unchecked;
  unchecked.NoAddress = true;
  wrapper->setSanitizerMetadata(unchecked);
  registerFirst(host);
  requireOwnRuntime(host);
  nameStubs(host, /*isRelocatable=*/!unitId.empty());
  if (unitId.empty()) return;
  // Clang's names here depend on the file's name alone, which two objects may share.
  for (GlobalAlias &alias : make_early_inc_range(host.aliases()))
    if (alias.getAliasee() == wrapper) alias.eraseFromParent();
  for (Function &function : host)
    if (function.getName().starts_with(kLinkedPrefix))
      function.setName(linkedRegistrationName(unitId));
}

bool registersDeviceCode(const Module &host) { return host.getNamedGlobal(kWrapperName); }

void embedImage(Module &host, ArrayRef<uint8_t> image) {
  Constant *bytes = ConstantDataArray::get(host.getContext(), image);
  auto *variable = new GlobalVariable(host, bytes->getType(), /*isConstant=*/true,
                                      GlobalValue::PrivateLinkage, bytes, "cuport.image");
  variable->setAlignment(Align(8));
  GlobalVariable *wrapper = host.getNamedGlobal(kWrapperName);
  auto *fields = cast<ConstantStruct>(wrapper->getInitializer());
  SmallVector<Constant *> changed;
  for (Value *field : fields->operands()) changed.push_back(cast<Constant>(field));
  changed[kWrapperImageField] = variable;
  wrapper->setInitializer(ConstantStruct::get(fields->getType(), changed));
}

std::string linkedRegistrationName(StringRef unitId) {
  return (kLinkedPrefix + "_" + unitId).str();
}

} // namespace cuport
