#include "translator/frontend/Frontend.h"

#include "translator/frontend/ArgumentOrder.h"
#include "translator/frontend/ConstantSpellings.h"
#include "translator/frontend/ExternVariables.h"
#include "translator/frontend/FloatCasts.h"
#include "translator/frontend/ForeignHeaders.h"
#include "translator/frontend/Instantiations.h"
#include "translator/frontend/LaunchChevrons.h"
#include "translator/frontend/LaunchShapes.h"
#include "translator/frontend/LenientDeclarations.h"
#include "translator/frontend/LenientSyntax.h"
#include "translator/frontend/OlderNames.h"
#include "translator/frontend/OpenMp.h"
#include "translator/frontend/Prelude.h"
#include "translator/frontend/SharedObjects.h"
#include "translator/frontend/SourceMends.h"
#include "translator/frontend/StackLimit.h"
#include "translator/frontend/UserMacros.h"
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
#include <clang/Sema/Sema.h>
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
  MessageCollector(Messages &messages, SourceMends &mends)
      : messages(messages), mends(mends), printer(stream, style()) {
    stream.enable_colors(llvm::sys::Process::StandardErrHasColors());
  }

  void BeginSourceFile(const LangOptions &language, const Preprocessor *preprocessor) override {
    this->language = &language;
    printer.BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { printer.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (level == DiagnosticsEngine::Error && language)
      mends.consider(diagnostic, *language,
                     compiler && compiler->hasSema()
                         ? compiler->getSema().getCurFunctionDecl(/*AllowLambda=*/true)
                         : nullptr);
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

  const CompilerInstance *compiler = nullptr;

private:
  static DiagnosticOptions *style() {
    auto *options = new DiagnosticOptions;
    options->ShowColors = llvm::sys::Process::StandardErrHasColors();
    options->ShowOptionNames = true;
    options->ShowPresumedLoc = true;
    return options;
  }

  Messages &messages;
  SourceMends &mends;
  const LangOptions *language = nullptr;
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
  CompileToModule(FrontendResult &result, const Mended &mended)
      : EmitLLVMOnlyAction(new llvm::LLVMContext), result(result), mended(mended) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef file) override {
    std::unique_ptr<ASTConsumer> generator = EmitLLVMOnlyAction::CreateASTConsumer(compiler, file);
    if (!generator) return nullptr;
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(makeSharedObjectRestorer());
    consumers.push_back(makeExternVariableDefiner(compiler));
    if (compiler.getTarget().getTriple().isX86()) consumers.push_back(makeArgumentReorderer());
    consumers.push_back(std::move(generator));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    acceptNvccSyntax(getCompilerInstance());
    acceptNvccDeclarations(getCompilerInstance(), mended.unmarkedRunAnywhere);
    offerOlderNames(getCompilerInstance());
    hideUserMacrosFromToolkit(getCompilerInstance().getPreprocessor());
    EmitLLVMOnlyAction::ExecuteAction();
  }

  void EndSourceFileAction() override {
    EmitLLVMOnlyAction::EndSourceFileAction();
    if (getCompilerInstance().getDiagnostics().hasErrorOccurred()) return;
    result.module = takeModule().release();
    const ASTContext &context = getCompilerInstance().getASTContext();
    if (!result.module || !context.getLangOpts().CUDAIsDevice) return;
    result.unusedTemplates = findUnusedTemplates(context);
    recordStackLimit(*result.module, findStackLimit(context));
    recordConstantSpellings(context, *result.module);
    recordLaunchShapes(context, *result.module);
  }

  FrontendResult &result;
  const Mended &mended;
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

/// The source, followed by the instantiations that were asked for.
MendedFiles withInstantiations(const std::string &file, const SourceOptions &options) {
  if (options.instantiations.empty()) return {};
  const auto source = joiningLaunchChevrons(llvm::vfs::getRealFileSystem())->getBufferForFile(file);
  // Clang itself reports a file that cannot be read.
  if (!source) return {};
  return {{file, (*source)->getBuffer().str() + instantiatingText(options.instantiations)}};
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

/// Returns whether its errors have led to more changes in `mended`.
bool run(FrontendAction &action, Half half, const std::string &file, const SourceOptions &options,
         Mended &mended, FrontendResult &result) {
  noteBottomOfStack();
  SourceMends mends;
  MessageCollector collector(result.messages, mends);
  result.invocation = makeInvocation(clangArguments(half, options), file, collector);
  if (!result.invocation) return false;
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
  collector.compiler = &compiler;
  compiler.setInvocation(result.invocation);
  compiler.createDiagnostics(&collector, /*ShouldOwnClient=*/false);
  compiler.createFileManager(files);
  for (const auto &[path, text] : mended.files)
    compiler.getPreprocessorOpts().addRemappedFile(
        path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
  compiler.addDependencyCollector(std::make_shared<FileCollector>(result.files));
  result.succeeded = compiler.ExecuteAction(action);
  if (prelude) llvm::append_range(result.files, prelude->files);
  if (!result.succeeded) explainNvidiaHeaders(result);
  return !result.succeeded && mends.applyTo(mended);
}

} // namespace

void initializeFrontend() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
}

FrontendResult compileHalf(Half half, const std::string &file, const SourceOptions &options) {
  // One error can hide another, and Clang stops at twenty.
  constexpr int kMostReadings = 12;
  Mended mended{withInstantiations(file, options)};
  for (int reading = 1;; ++reading) {
    FrontendResult result;
    CompileToModule action(result, mended);
    if (run(action, half, file, options, mended, result) && reading < kMostReadings) continue;
    if (!result.succeeded) return result;
    settleFloatCasts(*result.module, half == Half::Device);
    if (half == Half::Device && options.relocatable) joinRenamedVariables(*result.module);
    if (half == Half::Host && options.usesOpenMp()) bindToGccOpenMp(result);
    return result;
  }
}

FrontendResult preprocessHalf(Half half, const std::string &file, const SourceOptions &options) {
  FrontendResult result;
  PreprocessToText action(result.text);
  Mended mended{withInstantiations(file, options)};
  run(action, half, file, options, mended, result);
  return result;
}

} // namespace cuport
