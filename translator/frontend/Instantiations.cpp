#include "translator/frontend/Instantiations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace cuport {
namespace {

void collect(const DeclContext &scope, std::vector<UnusedTemplate> &unused) {
  const SourceManager &sources = scope.getParentASTContext().getSourceManager();
  for (const Decl *declaration : scope.noload_decls()) {
    if (sources.isInSystemHeader(declaration->getLocation())) continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
      collect(*cast<DeclContext>(declaration), unused);
    const auto *pattern = dyn_cast<FunctionTemplateDecl>(declaration);
    if (!pattern || !pattern->isThisDeclarationADefinition() ||
        !pattern->getTemplatedDecl()->hasAttr<CUDAGlobalAttr>() ||
        llvm::any_of(pattern->specializations(), [](const auto *one) { return one->hasBody(); }))
      continue;
    unused.push_back({pattern->getQualifiedNameAsString(),
                      sources.getExpansionLoc(pattern->getLocation()).printToString(sources)});
  }
}

} // namespace

bool isTemplateId(StringRef text) {
  const auto isAllowed = [](char character) {
    return llvm::isAlnum(character) || StringRef("_<>:,*&()[]+-. ").contains(character) ||
           !llvm::isASCII(character);
  };
  return text.contains('<') && text.rtrim().ends_with('>') && llvm::all_of(text, isAllowed);
}

std::string instantiatingText(const std::vector<std::string> &templateIds) {
  std::string text = "\n\nstatic void __cuport_instantiate() {\n#line 1 \"--instantiate\"\n";
  for (const std::string &id : templateIds)
    text += "{ auto kernel = &" + id + "; (void)kernel; }\n";
  return text + "}\n";
}

std::vector<UnusedTemplate> findUnusedTemplates(const ASTContext &context) {
  std::vector<UnusedTemplate> unused;
  collect(*context.getTranslationUnitDecl(), unused);
  return unused;
}

} // namespace cuport
