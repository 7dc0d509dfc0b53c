#include "translator/frontend/ExternVariables.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>

using namespace clang;

namespace cuport {
namespace {

class Definer : public ASTConsumer {
public:
  explicit Definer(CompilerInstance &compiler) : compiler(compiler) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) collect(*declaration);
    return true;
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (context.getLangOpts().GPURelocatableDeviceCode) return;
    DiagnosticsEngine &diagnostics = context.getDiagnostics();
    const unsigned warning = diagnostics.getCustomDiagID(
        DiagnosticsEngine::Warning,
        "without -rdc=true this file has its own copy of the extern variable %0, as with nvcc");
    for (VarDecl *variable : declared) {
      if (!variable->isUsed() || variable->hasDefinition() ||
          variable->getType()->isIncompleteType())
        continue;
      if (!diagnostics.getIgnoreAllWarnings())
        diagnostics.Report(variable->getLocation(), warning) << variable;
      variable->setStorageClass(SC_None);
      compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(variable));
    }
  }

private:
  void collect(Decl &declaration) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
      for (Decl *inner : cast<DeclContext>(declaration).noload_decls()) collect(*inner);
    auto *variable = dyn_cast<VarDecl>(&declaration);
    // `threadIdx` and its kin are weak.
    if (variable && variable->hasExternalStorage() && !variable->isWeak() &&
        !variable->hasAttr<CUDASharedAttr>() &&
        (variable->hasAttr<CUDADeviceAttr>() || variable->hasAttr<CUDAConstantAttr>()))
      declared.push_back(variable);
  }

  CompilerInstance &compiler;
  std::vector<VarDecl *> declared;
};

} // namespace

std::unique_ptr<ASTConsumer> makeExternVariableDefiner(CompilerInstance &compiler) {
  return std::make_unique<Definer>(compiler);
}

} // namespace cuport
