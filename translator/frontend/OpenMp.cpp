#include "translator/frontend/OpenMp.h"

#include "translator/system/Installation.h"

#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace cuport {
namespace {

bool isEntryPoint(const Value &value) { return value.getName().starts_with("__kmpc_"); }

/// So that a critical section also shuts out its namesakes in files that GCC compiled.
void shareLocks(Module &host) {
  constexpr StringRef kUnnamed = ".gomp_critical_user_";
  for (GlobalVariable &lock : make_early_inc_range(host.globals())) {
    StringRef name = lock.getName();
    if (!name.starts_with(kUnnamed) || !name.consume_back(".var")) continue;
    if (name == kUnnamed) {
      lock.replaceAllUsesWith(ConstantPointerNull::get(lock.getType()));
      lock.eraseFromParent();
    } else {
      lock.setName(name.str());
      lock.setAlignment(Align(alignof(void *)));
    }
  }
}

} // namespace

void useGccOpenMpHeader(clang::CompilerInvocation &invocation) {
  clang::HeaderSearchOptions &search = invocation.getHeaderSearchOpts();
  for (const clang::HeaderSearchOptions::Entry &entry : search.UserEntries) {
    // Clang reaches the C++ library by going up from GCC's own folder.
    const auto [gccFolder, rest] = StringRef(entry.Path).split("/../../../../");
    const std::string header = gccFolder.str() + "/include/omp.h";
    if (rest.empty() || !sys::fs::exists(header)) continue;
    invocation.getPreprocessorOpts().addMacroDef("__CUPORT_GCC_OMP_H__=\"" + header + "\"");
    search.UserEntries.insert(search.UserEntries.begin(),
                              {includeFolder() + "/cuport/openmp", clang::frontend::System,
                               /*isFramework=*/false, /*ignoreSysRoot=*/true});
    return;
  }
}

void bindToGccOpenMp(FrontendResult &host) {
  Module &module = *host.module;
  removeFromUsedLists(module, [](const Constant *used) { return isEntryPoint(*used); });
  shareLocks(module);
  for (Function &function : make_early_inc_range(module)) {
    if (!isEntryPoint(function)) continue;
    function.removeDeadConstantUsers();
    if (function.use_empty()) {
      function.eraseFromParent();
    } else if (function.isDeclaration()) {
      const std::string text =
          module.getSourceFileName() + ": error: an OpenMP construct here needs " +
          function.getName().str() +
          ", which CUDA files cannot use\nnote: tasks, teams, cancellation and copyprivate work "
          "in C and C++ files; move the function to one\n";
      host.messages.push_back({text, text});
      host.succeeded = false;
      return;
    }
  }
}

} // namespace cuport
