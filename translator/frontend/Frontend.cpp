#include "translator/frontend/Frontend.h"

#include "translator/frontend/ArgumentOrder.h"
#include "translator/frontend/ForeignHeaders.h"
#include "translator/frontend/Instantiations.h"
#include "translator/frontend/LaunchChevrons.h"
#include "translator/frontend/LenientDeclarations.h"
#include "translator/frontend/LenientSyntax.h"
#include "translator/frontend/OpenMp.h"
#include "translator/frontend/Prelude.h"
#include "translator/frontend/ReferenceNames.h"
#include "translator/frontend/SharedObjects.h"
#include "translator/frontend/StackLimit.h"
#include "translator/lower/calls/StackSize.h"
#include "translator/system/Installation.h"

#include <clang/Basic/Stack.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/TargetSelect.h>

using namespace clang;

namespace cuport {
namespace {

/// Formats as Clang does, into a list.
class MessageCollector : public DiagnosticConsumer {
public:
  explicit MessageCollector(Messages &messages) : messages(messages), printer(stream, style()) {
    stream.enable_colors(llvm::sys::Process::StandardErrHasColors());
  }

  void BeginSourceFile(const LangOptions &language, const Preprocessor *preprocessor) override {
    printer.BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { printer.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (level != DiagnosticsEngine::Note || messages.empty()) {
      SmallString<128> key;
      diagnostic.FormatDiagnostic(key);
      if (diagnostic.getLocation().isValid())
        key += diagnostic.getLocation().printToString(diagnostic.getSourceManager());
      messages.push_back({std::string(key), {}});
    }
    printer.HandleDiagnostic(level, diagnostic);
    messages.back().text += std::exchange(text, {});
  }

private:
  static DiagnosticOptions *style() {
    auto *options = new DiagnosticOptions;
    options->ShowColors = llvm::sys::Process::StandardErrHasColors();
    options->ShowOptionNames = true;
    options->ShowPresumedLoc = true;
    return options;
  }

  Messages &messages;
  std::string text;
  llvm::raw_string_ostream stream{text};
  TextDiagnosticPrinter printer;
};

class FileCollector : public DependencyCollector {
public:
  explicit FileCollector(std::vector<IncludedFile> &files) : files(files) {}

  bool needSystemDependencies() override { return true; }
  /// The prelude lists its own files.
  void attachToASTReader(ASTReader &) override {}
  bool sawDependency(StringRef path, bool, bool isSystem, bool isModule, bool isMissing) override {
    if (!isModule && !isMissing && !path.starts_with("<") && seen.insert(path).second)
      files.push_back({path.str(), isSystem || path.starts_with(includeFolder())});
    return false;
  }

private:
  std::vector<IncludedFile> &files;
  llvm::StringSet<> seen;
};

class PreprocessToText : public PreprocessorFrontendAction {
public:
  explicit PreprocessToText(std::string &text) : stream(text) {}

private:
  void ExecuteAction() override {
    PreprocessorOutputOptions options;
    options.ShowCPP = true;
    DoPrintPreprocessedInput(getCompilerInstance().getPreprocessor(), &stream, options);
  }

  llvm::raw_string_ostream stream;
};

class CompileToModule : public EmitLLVMOnlyAction {
public:
  explicit CompileToModule(FrontendResult &result)
      : EmitLLVMOnlyAction(new llvm::LLVMContext), result(result) {}

  uint64_t stackLimit = 0;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef file) override {
    std::unique_ptr<ASTConsumer> generator = EmitLLVMOnlyAction::CreateASTConsumer(compiler, file);
    if (!generator) return nullptr;
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(makeSharedObjectRestorer());
    if (compiler.getTarget().getTriple().isX86()) consumers.push_back(makeArgumentReorderer());
    consumers.push_back(std::move(generator));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    acceptNvccSyntax(getCompilerInstance());
    acceptNvccDeclarations(getCompilerInstance());
    offerReferenceNames(getCompilerInstance());
    EmitLLVMOnlyAction::ExecuteAction();
  }

  void EndSourceFileAction() override {
    result.unusedTemplates = findUnusedTemplates(getCompilerInstance().getASTContext());
    stackLimit = findStackLimit(getCompilerInstance().getASTContext());
    EmitLLVMOnlyAction::EndSourceFileAction();
  }

  FrontendResult &result;
};

/// Has the compiler read `prelude`, which must outlive it, in place of the first forced include.
void usePrelude(const Prelude &prelude, CompilerInvocation &invocation,
                llvm::vfs::OverlayFileSystem &files) {
  constexpr StringRef kPath = "/<cuport>/cuda_runtime.pch";
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  memory->addFileNoOwn(kPath, 0, {prelude.precompiled, kPath});
  files.pushOverlay(memory);
  PreprocessorOptions &preprocessor = invocation.getPreprocessorOpts();
  preprocessor.Includes.erase(preprocessor.Includes.begin());
  preprocessor.ImplicitPCHInclude = kPath;
  preprocessor.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
}

void appendToSource(const std::string &file, const std::string &text, CompilerInstance &compiler) {
  // Clang itself reports a file that cannot be read.
  if (const auto source = compiler.getVirtualFileSystem().getBufferForFile(file))
    compiler.getPreprocessorOpts().addRemappedFile(
        file, llvm::MemoryBuffer::getMemBufferCopy(((*source)->getBuffer() + text).str(), file)
                  .release());
}

/// Relocatable code exports a `static` variable under a longer name once host code uses it. Clang
/// leaves the device code that came before with the short one.
void joinRenamedVariables(llvm::Module &device) {
  for (llvm::GlobalVariable &variable : device.globals()) {
    const auto [shortName, suffix] = variable.getName().rsplit("__static__");
    if (suffix.empty()) continue;
    if (llvm::GlobalVariable *earlier = device.getNamedGlobal(shortName)) {
      earlier->replaceAllUsesWith(&variable);
      earlier->eraseFromParent();
    }
  }
}

void run(FrontendAction &action, Half half, const std::string &file, const SourceOptions &options,
         FrontendResult &result) {
  noteBottomOfStack();
  MessageCollector collector(result.messages);
  result.invocation = makeInvocation(clangArguments(half, options), file, collector);
  if (!result.invocation) return;
  result.invocation->getLangOpts().CUID = options.unitId;
  // Clang reads its flag for this only for HIP.
  if (options.perThreadDefaultStream)
    result.invocation->getLangOpts().GPUDefaultStream =
        LangOptions::GPUDefaultStreamKind::PerThread;
  // This only turns off the closing count of errors; the collector has its own style.
  result.invocation->getDiagnosticOpts().ShowCarets = false;

  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      joiningLaunchChevrons(llvm::vfs::getRealFileSystem()));
  const std::optional<Prelude> prelude =
      action.usesPreprocessorOnly() ? std::nullopt : loadPrelude(*result.invocation, options);
  if (prelude) usePrelude(*prelude, *result.invocation, *files);

  CompilerInstance compiler;
  compiler.setInvocation(result.invocation);
  compiler.createDiagnostics(&collector, /*ShouldOwnClient=*/false);
  compiler.createFileManager(files);
  if (!options.instantiations.empty())
    appendToSource(file, instantiatingText(options.instantiations), compiler);
  compiler.addDependencyCollector(std::make_shared<FileCollector>(result.files));
  result.succeeded = compiler.ExecuteAction(action);
  if (prelude) llvm::append_range(result.files, prelude->files);
  if (!result.succeeded) explainNvidiaHeaders(result);
}

} // namespace

void initializeFrontend() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
}

FrontendResult compileHalf(Half half, const std::string &file, const SourceOptions &options) {
  FrontendResult result;
  CompileToModule action(result);
  run(action, half, file, options, result);
  if (!result.succeeded) return result;
  result.module = action.takeModule().release();
  if (half == Half::Device) recordStackLimit(*result.module, action.stackLimit);
  if (half == Half::Device && options.relocatable) joinRenamedVariables(*result.module);
  if (half == Half::Host && options.usesOpenMp()) bindToGccOpenMp(result);
  return result;
}

FrontendResult preprocessHalf(Half half, const std::string &file, const SourceOptions &options) {
  FrontendResult result;
  PreprocessToText action(result.text);
  run(action, half, file, options, result);
  return result;
}

} // namespace cuport
