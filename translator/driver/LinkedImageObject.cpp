#include "translator/driver/LinkedImageObject.h"

#include "translator/driver/Registration.h"
#include "translator/support/Diagnostics.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

using namespace llvm;

namespace cuport {
namespace {

/// Static constructors run one at a time, so the first call needs no lock. The wrapper is CUDA's:
/// a magic number, a version, and the image, which embedImage fills in.
constexpr StringRef kRegistration = R"(
@__cuda_fatbin_wrapper = internal constant { i32, i32, ptr, ptr }
    { i32 u0x466243b1, i32 1, ptr null, ptr null }
@handle = internal global ptr null

declare ptr @__cudaRegisterFatBinary(ptr)
declare void @__cudaRegisterFatBinaryEnd(ptr)
declare void @__cudaUnregisterFatBinary(ptr)
declare i32 @atexit(ptr)

define internal void @unregisterImage() {
  %handle = load ptr, ptr @handle
  call void @__cudaUnregisterFatBinary(ptr %handle)
  ret void
}

define internal void @registerUnit(ptr %registerGlobals) {
  %known = load ptr, ptr @handle
  %isFirst = icmp eq ptr %known, null
  br i1 %isFirst, label %first, label %each
first:
  %new = call ptr @__cudaRegisterFatBinary(ptr @__cuda_fatbin_wrapper)
  store ptr %new, ptr @handle
  call i32 @atexit(ptr @unregisterImage)
  br label %each
each:
  %handle = load ptr, ptr @handle
  call void %registerGlobals(ptr %handle)
  call void @__cudaRegisterFatBinaryEnd(ptr %handle)
  ret void
}
)";

std::string objectCodeOf(Module &module) {
  const std::string triple = sys::getDefaultTargetTriple();
  std::string problem;
  const Target *target = TargetRegistry::lookupTarget(triple, problem);
  if (!target) internalError(problem);
  const std::unique_ptr<TargetMachine> machine(
      target->createTargetMachine(triple, "", "", {}, Reloc::PIC_, {}, CodeGenOptLevel::None));
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile);
  passes.run(module);
  return std::string(bytes);
}

} // namespace

std::string linkedImageObject(ArrayRef<uint8_t> image, ArrayRef<std::string> unitIds) {
  LLVMContext context;
  SMDiagnostic problem;
  const auto module = parseAssemblyString(unitIds.empty() ? "" : kRegistration, problem, context);
  if (!module) internalError(problem.getMessage());
  if (!unitIds.empty()) embedImage(*module, image);
  // Weak, because a library may be part of two device links; hidden, so each keeps to its own.
  for (const std::string &id : unitIds)
    GlobalAlias::create(GlobalValue::WeakAnyLinkage, linkedRegistrationName(id),
                        module->getFunction("registerUnit"))
        ->setVisibility(GlobalValue::HiddenVisibility);
  return objectCodeOf(*module);
}

} // namespace cuport
