#include "translator/frontend/OpenClFrontend.h"

#include "translator/frontend/MeetAtOneBarrier.h"
#include "translator/system/Failure.h"
#include "translator/system/Installation.h"
#include "translator/system/Process.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace cuport {
namespace {

/// llvm-spirv gives a loop with a hint the wrong merge block, unless it is a plain `for` or `while`
/// with an end of its own.
void dropOddLoopHints(llvm::Function &function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  for (llvm::Loop *loop : loops.getLoopsInPreorder()) {
    const llvm::BasicBlock *end = loop->getExitBlock(), *latch = loop->getLoopLatch();
    if (end && end->getSinglePredecessor() == loop->getHeader() && latch &&
        latch->getSingleSuccessor())
      continue;
    for (llvm::BasicBlock *earlier : predecessors(loop->getHeader()))
      earlier->getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
  }
}

} // namespace

std::string compileOpenClToBitcode(const std::string &source) {
  const std::string name = "kernels.cl";
  const std::string extensions =
      "-cl-ext=-all,+cl_khr_fp64,+cl_khr_byte_addressable_store,+cl_khr_int64_base_atomics,"
      "+cl_khr_int64_extended_atomics,+cl_khr_global_int32_base_atomics,"
      "+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics,"
      "+cl_khr_local_int32_extended_atomics";
  // The driver that loads the module optimises it. Optimised IR has forms that SPIR-V lacks.
  const Arguments arguments = {clangProgram(),
                               "--target=spir64",
                               "-c",
                               "-emit-llvm",
                               "-O0",
                               "-w",
                               "-cl-std=CL1.2",
                               "-cl-fp32-correctly-rounded-divide-sqrt",
                               "-cl-kernel-arg-info",
                               "-fno-discard-value-names",
                               "-Xclang",
                               extensions,
                               "-Xclang",
                               "-disable-O0-optnone",
                               "-DCUPORT_EXTRA_PARAMETERS=",
                               "-DCUPORT_PROLOGUE=",
                               "-DCUPORT_SPIRV",
                               "-DCUPORT_EXACT_DIVIDE",
                               name};
  CompilerInstance compiler;
  compiler.setInvocation(createInvocation(pointersTo(arguments)));
  if (!compiler.hasInvocation()) throw Failure();
  compiler.getFrontendOpts().DisableFree = false;
  compiler.getCodeGenOpts().setInlining(CodeGenOptions::NormalInlining);
  compiler.getPreprocessorOpts().addRemappedFile(
      name, llvm::MemoryBuffer::getMemBuffer(source, name).release());
  compiler.createDiagnostics();
  EmitLLVMOnlyAction action;
  if (!compiler.ExecuteAction(action))
    throw Failure("these kernels do not build for a device of no particular vendor");
  const std::unique_ptr<llvm::Module> module = action.takeModule();
  meetAtOneBarrier(*module);
  for (llvm::Function &function : *module)
    if (!function.isDeclaration()) dropOddLoopHints(function);
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(*module, stream);
  return bitcode;
}

} // namespace cuport
