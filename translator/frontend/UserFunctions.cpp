#include "translator/frontend/UserFunctions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace cuport {
namespace {

void collect(const Decl &declaration, const SourceManager &sources,
             std::vector<const FunctionDecl *> &functions) {
  auto collectAll = [&](const auto &declarations) {
    for (const Decl *each : declarations)
      if (!sources.isInSystemHeader(each->getLocation())) collect(*each, sources, functions);
  };
  if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(&declaration);
      pattern && pattern->isThisDeclarationADefinition())
    collectAll(pattern->specializations());
  if (const auto *pattern = dyn_cast<ClassTemplateDecl>(&declaration);
      pattern && pattern->isThisDeclarationADefinition())
    collectAll(pattern->specializations());
  if (const auto *pattern = dyn_cast<TemplateDecl>(&declaration);
      pattern && pattern->getTemplatedDecl())
    collect(*pattern->getTemplatedDecl(), sources, functions);
  if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration))
    collectAll(cast<DeclContext>(declaration).noload_decls());
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration);
      function && function->doesThisDeclarationHaveABody())
    functions.push_back(function);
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
