#include "translator/frontend/SharedObjects.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

using namespace clang;

namespace cuport {
namespace {

constexpr StringRef kMark = "cuport.shared";

/// Whether every instance of the class template that `type` names has a default constructor that
/// the host could call.
bool isAlwaysHostConstructible(Sema &sema, QualType type) {
  const auto *instance = type->getAs<TemplateSpecializationType>();
  const auto *pattern = dyn_cast_or_null<ClassTemplateDecl>(
      instance ? instance->getTemplateName().getAsTemplateDecl() : nullptr);
  const CXXRecordDecl *record = pattern ? pattern->getTemplatedDecl()->getDefinition() : nullptr;
  return record && llvm::any_of(record->ctors(), [&](const CXXConstructorDecl *constructor) {
           return constructor->isDefaultConstructor() &&
                  sema.CUDA().IdentifyTarget(constructor) == CUDAFunctionTarget::HostDevice;
         });
}

/// Whether Clang would refuse an object of `type`, and would take a plain static one. That may
/// need the constructor to be marked for the host.
bool prepareDisguise(Sema &sema, QualType type, SourceLocation location) {
  if (type->isDependentType()) return isAlwaysHostConstructible(sema, type);
  if (!type->isRecordType() || !sema.isCompleteType(location, type)) return false;
  CXXRecordDecl *record = type->getAsCXXRecordDecl();
  CXXConstructorDecl *constructor = sema.LookupDefaultConstructor(record);
  if (!constructor) return false;
  if (constructor->isTrivial()) return !record->hasTrivialDestructor();
  if (sema.CUDA().IdentifyTarget(constructor) != CUDAFunctionTarget::Device) return true;
  if (!constructor->isInlined() || sema.CUDA().isEmptyConstructor(location, constructor))
    return false;
  constructor->addAttr(CUDAHostAttr::CreateImplicit(sema.Context));
  return true;
}

/// Has a function's object pass as a plain static one, which may have any constructor that the host
/// could call. The code generator leaves out the constructor of what is `__shared__` by then.
void disguise(Sema &sema, VarDecl &variable) {
  if (!variable.isLocalVarDecl() ||
      !prepareDisguise(sema, variable.getType(), variable.getLocation()))
    return;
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
