#include "translator/frontend/Prelude.h"

#include "translator/system/Installation.h"

#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

using namespace clang;
namespace fs = llvm::sys::fs;

namespace cuport {
namespace {

// A cache file is a checksum of the rest, a line for each header with its stamp and path, zeros up
// to an aligned offset, and Clang's bytes.
constexpr StringRef kFormat = "prelude 1";
constexpr size_t kChecksumBytes = 16;
constexpr size_t kAlignment = 16;
constexpr uint64_t kMaxCacheBytes = uint64_t{256} << 20;

std::string checksumOf(StringRef bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(bytes), /*LowerCase=*/true, kChecksumBytes);
}

std::string stampOf(StringRef path) {
  fs::file_status status;
  if (fs::status(path, status)) return {};
  return std::to_string(status.getSize()) + "@" +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

/// Headers test only reserved names and their own. Other upper-case macros are the program's.
bool mayConfigureHeaders(StringRef macro) {
  return macro.empty() || !llvm::isUpper(macro.front()) || macro.starts_with("CU") ||
         macro.starts_with("NDEBUG");
}

/// Takes out of `invocation` what differs from file to file, and gives the header folders that
/// went.
Arguments generalize(CompilerInvocation &invocation, const SourceOptions &options) {
  PreprocessorOptions &preprocessor = invocation.getPreprocessorOpts();
  invocation.getFrontendOpts().Inputs = {{preprocessor.Includes.front(), Language::CUDA}};
  invocation.getFrontendOpts().OutputFile.clear();
  preprocessor.Includes.clear();
  std::erase_if(preprocessor.Macros,
                [](const auto &macro) { return !mayConfigureHeaders(macro.first); });
  invocation.getDiagnosticOpts().Warnings.clear();
  invocation.getDiagnosticOpts().IgnoreWarnings = true;
  invocation.getLangOpts().CUID.clear();
  CodeGenOptions &codeGen = invocation.getCodeGenOpts();
  codeGen.MainFileName = codeGen.DebugCompilationDir = codeGen.CoverageCompilationDir = "";
  codeGen.ObjectFilenameForDebug.clear();

  Arguments folders;
  std::erase_if(invocation.getHeaderSearchOpts().UserEntries, [&](const auto &entry) {
    if (entry.Group == frontend::Quoted || entry.Group == frontend::After) return true;
    const bool isUsers =
        entry.Group == frontend::Angled ||
        (entry.Path != includeFolder() && llvm::is_contained(options.compilerFlags, entry.Path));
    if (isUsers) folders.push_back(entry.Path);
    return isUsers;
  });
  return folders;
}

bool isHiddenBy(const Arguments &folders, const Prelude &prelude,
                const HeaderSearchOptions &search) {
  for (const IncludedFile &file : prelude.files)
    for (const HeaderSearchOptions::Entry &entry : search.UserEntries)
      if (StringRef name = file.path; name.consume_front(entry.Path))
        for (const std::string &folder : folders)
          if (fs::exists(folder + name) && !fs::equivalent(folder + name, file.path)) return true;
  return false;
}

class PrecompileToMemory : public ASTFrontendAction {
public:
  const std::shared_ptr<PCHBuffer> buffer = std::make_shared<PCHBuffer>();

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<PCHGenerator>(compiler.getPreprocessor(), compiler.getModuleCache(), "",
                                          "", buffer, std::nullopt);
  }
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
};

struct AllFiles : DependencyCollector {
  bool needSystemDependencies() override { return true; }
};

/// A cache file's bytes; null if the header has errors.
std::unique_ptr<llvm::MemoryBuffer> precompile(std::shared_ptr<CompilerInvocation> invocation) {
  invocation->getLangOpts().CompilingPCH = true;
  invocation->getLangOpts().PCHInstantiateTemplates = true;
  CompilerInstance compiler;
  compiler.setInvocation(std::move(invocation));
  compiler.createDiagnostics(new IgnoringDiagConsumer);
  const auto files = std::make_shared<AllFiles>();
  compiler.addDependencyCollector(files);
  PrecompileToMemory action;
  if (!compiler.ExecuteAction(action) || !action.buffer->IsComplete) return nullptr;

  std::string bytes;
  for (const std::string &path : files->getDependencies())
    bytes += stampOf(path) + " " + path + "\n";
  bytes.resize(llvm::alignTo(bytes.size() + 1, kAlignment));
  bytes.append(action.buffer->Data.data(), action.buffer->Data.size());
  return llvm::MemoryBuffer::getMemBufferCopy(checksumOf(bytes) + bytes);
}

/// Nothing if the bytes are damaged, or a header has changed.
std::optional<Prelude> unpack(std::unique_ptr<llvm::MemoryBuffer> storage) {
  const StringRef bytes = storage->getBuffer().substr(kChecksumBytes);
  if (!storage->getBuffer().starts_with(checksumOf(bytes))) return std::nullopt;
  const StringRef listing = bytes.take_front(bytes.find('\0'));
  Prelude prelude{std::move(storage), bytes.substr(llvm::alignTo(listing.size() + 1, kAlignment))};
  for (const StringRef line : llvm::split(listing.rtrim('\n'), '\n')) {
    const auto [stamp, path] = line.split(' ');
    if (stamp != stampOf(path)) return std::nullopt;
    prelude.files.push_back({path.str(), /*isSystem=*/true});
  }
  return prelude;
}

/// A cache that cannot be written costs only time.
void keep(const std::string &path, StringRef bytes) {
  const StringRef folder = llvm::sys::path::parent_path(path);
  if (fs::create_directories(folder, /*IgnoreExisting=*/true, fs::owner_all)) return;
  llvm::pruneCache(folder, {.Interval = std::chrono::seconds(0), .MaxSizeBytes = kMaxCacheBytes});
  llvm::consumeError(llvm::writeToOutput(path, [&](raw_ostream &stream) {
    (stream << bytes).flush();
    auto &file = static_cast<llvm::raw_fd_ostream &>(stream);
    const std::error_code error = file.error();
    file.clear_error();
    return llvm::errorCodeToError(error);
  }));
}

std::optional<Prelude> findOrMake(const std::shared_ptr<CompilerInvocation> &general) {
  const std::string key = llvm::join_items('\n', kFormat, getClangFullVersion(),
                                           llvm::join(general->getCC1CommandLine(), "\n"));
  const std::string folder = cacheFolder();
  // pruneCache looks after the files whose names start like this.
  const std::string path = folder + "/headers/llvmcache-" + checksumOf(key);
  if (!folder.empty())
    if (auto stored = llvm::MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false))
      if (std::optional<Prelude> prelude = unpack(std::move(*stored))) return prelude;
  std::unique_ptr<llvm::MemoryBuffer> made = precompile(general);
  if (!made) return std::nullopt;
  if (!folder.empty()) keep(path, made->getBuffer());
  return unpack(std::move(made));
}

} // namespace

std::optional<Prelude> loadPrelude(const CompilerInvocation &invocation,
                                   const SourceOptions &options) {
  const PreprocessorOptions &preprocessor = invocation.getPreprocessorOpts();
  if (!preprocessor.MacroIncludes.empty() || !preprocessor.ImplicitPCHInclude.empty())
    return std::nullopt;
  const auto general = std::make_shared<CompilerInvocation>(invocation);
  const Arguments folders = generalize(*general, options);
  std::optional<Prelude> prelude = findOrMake(general);
  if (prelude && isHiddenBy(folders, *prelude, general->getHeaderSearchOpts())) return std::nullopt;
  return prelude;
}

} // namespace cuport
