#include "translator/frontend/UserFunctions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace cuport {
namespace {

void collect(const DeclContext &scope, const SourceManager &sources,
             std::vector<const FunctionDecl *> &functions) {
  for (const Decl *declaration : scope.noload_decls()) {
    if (sources.isInSystemHeader(declaration->getLocation())) continue;
    if (const auto *pattern = dyn_cast<TemplateDecl>(declaration))
      declaration = pattern->getTemplatedDecl();
    if (isa_and_nonnull<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration))
      collect(*cast<DeclContext>(declaration), sources, functions);
    else if (const auto *function = dyn_cast_or_null<FunctionDecl>(declaration);
             function && function->doesThisDeclarationHaveABody())
      functions.push_back(function);
  }
}

} // namespace

std::vector<const FunctionDecl *> userFunctionsOf(const ASTContext &context) {
  std::vector<const FunctionDecl *> functions;
  collect(*context.getTranslationUnitDecl(), context.getSourceManager(), functions);
  return functions;
}

std::vector<const Stmt *> partsOf(const Stmt *whole) {
  std::vector<const Stmt *> parts;
  if (whole) parts.push_back(whole);
  for (size_t at = 0; at < parts.size(); ++at)
    for (const Stmt *child : parts[at]->children())
      if (child) parts.push_back(child);
  return parts;
}

} // namespace cuport
