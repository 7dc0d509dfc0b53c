#include "translator/frontend/OlderNames.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>

using namespace clang;

namespace cuport {
namespace {

class OlderNames : public ExternalSemaSource {
  /// Clang asks only when it has found nothing.
  bool LookupUnqualified(LookupResult &result, Scope * /*scope*/) override {
    if (result.isForRedeclaration() || result.getLookupKind() != Sema::LookupOrdinaryName)
      return false;
    ASTContext &context = result.getSema().Context;
    auto *ours = context.getTranslationUnitDecl()
                     ->lookup(&context.Idents.get("__cuport_older"))
                     .find_first<NamespaceDecl>();
    return ours && result.getSema().LookupQualifiedName(result, ours);
  }
};

} // namespace

void offerOlderNames(CompilerInstance &compiler) {
  compiler.setExternalSemaSource(llvm::makeIntrusiveRefCnt<OlderNames>());
}

} // namespace cuport
