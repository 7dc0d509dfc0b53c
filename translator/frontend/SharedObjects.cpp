#include "translator/frontend/SharedObjects.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

using namespace clang;

namespace cuport {
namespace {

constexpr StringRef kMark = "cuport.shared";

/// Has a function's object pass as a plain static one, which may have any constructor that the host
/// could call. The code generator leaves out the constructor of what is `__shared__` by then.
void disguise(Sema &sema, VarDecl &variable) {
  const SourceLocation location = variable.getLocation();
  if (!variable.isLocalVarDecl() || variable.getType()->isDependentType() ||
      !variable.getType()->isRecordType() || !sema.isCompleteType(location, variable.getType()))
    return;
  CXXConstructorDecl *constructor =
      sema.LookupDefaultConstructor(variable.getType()->getAsCXXRecordDecl());
  if (!constructor || constructor->isTrivial()) return;
  if (sema.CUDA().IdentifyTarget(constructor) == CUDAFunctionTarget::Device) {
    if (!constructor->isInlined() || sema.CUDA().isEmptyConstructor(location, constructor)) return;
    constructor->addAttr(CUDAHostAttr::CreateImplicit(sema.Context));
  }
  variable.dropAttr<CUDASharedAttr>();
  variable.setStorageClass(SC_Static);
  variable.addAttr(AnnotateAttr::CreateImplicit(sema.Context, kMark, nullptr, 0));
}

void restore(Decl &declaration) {
  if (declaration.isTemplated()) return;
  if (const auto *mark = declaration.getAttr<AnnotateAttr>();
      mark && mark->getAnnotation() == kMark) {
    declaration.dropAttr<AnnotateAttr>();
    declaration.addAttr(CUDASharedAttr::CreateImplicit(declaration.getASTContext()));
  }
  if (const auto *scope = dyn_cast<DeclContext>(&declaration))
    for (Decl *inner : scope->noload_decls()) restore(*inner);
}

struct Restorer : ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) restore(*declaration);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *function) override { restore(*function); }
};

} // namespace

void hideSharedConstruction(Sema &sema, VarDecl &variable) {
  if (!variable.hasAttr<CUDASharedAttr>() || variable.hasExternalStorage()) return;
  if (!variable.getType()->isArrayType()) return disguise(sema, variable);
  const QualType element = sema.Context.getBaseElementType(variable.getType());
  if (element->isRecordType() || element->isDependentType())
    variable.addAttr(LoaderUninitializedAttr::CreateImplicit(sema.Context));
}

std::unique_ptr<ASTConsumer> makeSharedObjectRestorer() { return std::make_unique<Restorer>(); }

} // namespace cuport
