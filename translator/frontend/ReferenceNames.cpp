#include "translator/frontend/ReferenceNames.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>

using namespace clang;

namespace cuport {
namespace {

class ReferenceNames : public ExternalSemaSource {
  /// Clang asks only when it has found nothing.
  bool LookupUnqualified(LookupResult &result, Scope * /*scope*/) override {
    const IdentifierInfo *name = result.getLookupName().getAsIdentifierInfo();
    if (!name || !(name->isStr("texture") || name->isStr("surface")) ||
        result.isForRedeclaration() || result.getLookupKind() != Sema::LookupOrdinaryName)
      return false;
    ASTContext &context = result.getSema().Context;
    auto *ours = context.getTranslationUnitDecl()
                     ->lookup(&context.Idents.get("__cuport"))
                     .find_first<NamespaceDecl>();
    return ours && result.getSema().LookupQualifiedName(result, ours);
  }
};

} // namespace

void offerReferenceNames(CompilerInstance &compiler) {
  compiler.setExternalSemaSource(llvm::makeIntrusiveRefCnt<ReferenceNames>());
}

} // namespace cuport
