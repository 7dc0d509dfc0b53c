#include "translator/frontend/HostBackend.h"

#include "translator/frontend/FoldLongLogarithms.h"

#include <clang/Basic/Diagnostic.h>
#include <clang/CodeGen/BackendUtil.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace llvm;

namespace cuport {
namespace {

/// Shows errors, such as bad inline assembly, and keeps quiet about loops that did not unroll.
struct BackendErrors : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (info.getSeverity() != DS_Error) return true;
    DiagnosticPrinterRawOStream printer(errs() << "error: ");
    info.print(printer);
    errs() << "\n";
    return true;
  }
};

bool runBackend(const FrontendResult &host, clang::BackendAction action,
                std::unique_ptr<raw_pwrite_stream> output) {
  const clang::CompilerInvocation &settings = *host.invocation;
  clang::CodeGenOptions codeGen = settings.getCodeGenOpts();
  codeGen.DisableLLVMPasses = action != clang::Backend_EmitNothing;
  codeGen.PassBuilderCallbacks.emplace_back(foldLongLogarithms);
  if (action == clang::Backend_EmitAssembly) {
    // The text goes to GNU as, together with the host compiler's own debug information.
    codeGen.DisableIntegratedAS = true;
    codeGen.Addrsig = codeGen.AsmVerbose = false;
    StripDebugInfo(*host.module);
  }
  auto style = makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  clang::DiagnosticsEngine diagnostics(new clang::DiagnosticIDs, style,
                                       new clang::TextDiagnosticPrinter(errs(), style.get()));
  LLVMContext &context = host.module->getContext();
  context.setDiagnosticHandler(std::make_unique<BackendErrors>());
  clang::EmitBackendOutput(diagnostics, settings.getHeaderSearchOpts(), codeGen,
                           settings.getTargetOpts(), settings.getLangOpts(),
                           host.module->getDataLayoutStr(), host.module, action,
                           vfs::getRealFileSystem(), std::move(output));
  return !diagnostics.hasErrorOccurred() && !context.getDiagHandlerPtr()->HasErrors;
}

/// GCC ignores a bare `#pragma unroll`, so programs leave it on host loops of thousands of rounds,
/// which Clang would copy out in full.
void ignoreUnrollPragmas(Function &function) {
  DenseMap<MDNode *, MDNode *> replacements;
  for (Instruction &instruction : instructions(function)) {
    MDNode *loop = instruction.getMetadata(LLVMContext::MD_loop);
    if (!loop) continue;
    MDNode *&plain = replacements[loop];
    if (!plain)
      plain = makePostTransformationMetadata(function.getContext(), loop,
                                             {"llvm.loop.unroll.enable"}, {});
    instruction.setMetadata(LLVMContext::MD_loop, plain);
  }
}

} // namespace

void optimizeHost(FrontendResult &host) {
  for (Function &function : *host.module) ignoreUnrollPragmas(function);
  host.succeeded = runBackend(host, clang::Backend_EmitNothing, nullptr);
}

std::optional<std::string> emitHostObject(const FrontendResult &host) {
  SmallString<0> bytes;
  if (!runBackend(host, clang::Backend_EmitObj, std::make_unique<raw_svector_ostream>(bytes)))
    return std::nullopt;
  return std::string(bytes);
}

std::optional<std::string> emitHostSource(const FrontendResult &host) {
  SmallString<0> assembly;
  if (!runBackend(host, clang::Backend_EmitAssembly,
                  std::make_unique<raw_svector_ostream>(assembly)))
    return std::nullopt;
  std::string text = "__asm__(\n";
  raw_string_ostream stream(text);
  for (const StringRef line : split(assembly, '\n'))
    (stream << '"').write_escaped(line) << "\\n\"\n";
  return text + "\".text\\n\");\n";
}

} // namespace cuport
