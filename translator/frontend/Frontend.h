// Clang, run in this process on one half of a CUDA file. The halves may run side by side.
#pragma once

#include "translator/frontend/Invocation.h"
#include "translator/frontend/Messages.h"

#include <memory>
#include <optional>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace cuport {

struct IncludedFile {
  std::string path;
  bool isSystem = false;
};

struct UnusedTemplate {
  std::string name;
  std::string position; ///< `file:line:column`
};

struct FrontendResult {
  bool succeeded = false;
  Messages messages;
  std::vector<IncludedFile> files; ///< All that were read, the source first.
  std::shared_ptr<clang::CompilerInvocation> invocation;
  /// From compileHalf; no pass has run. It and its context are never freed, which saves time.
  llvm::Module *module = nullptr;
  std::vector<UnusedTemplate> unusedTemplates; ///< From compileHalf.
  std::string text;                            ///< From preprocessHalf.
};

/// Call once, before any thread starts.
void initializeFrontend();

FrontendResult compileHalf(Half half, const std::string &file, const SourceOptions &options);
FrontendResult preprocessHalf(Half half, const std::string &file, const SourceOptions &options);

} // namespace cuport
