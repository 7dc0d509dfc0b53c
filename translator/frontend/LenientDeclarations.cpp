#include "translator/frontend/LenientDeclarations.h"

#include "translator/frontend/SharedObjects.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace cuport {
namespace {

/// How the hook, which has no state, learns of `unmarkedRunAnywhere`.
constexpr StringRef kAnywhere = "__CUPORT_UNMARKED_RUN_ANYWHERE__";

/// The execution spaces that a declaration spells out.
enum Spaces : uint8_t { Unmarked = 0, Host = 1, Device = 2, Both = Host | Device };

template <class Attribute> bool isMarked(const Decl &declaration) {
  const auto *attribute = declaration.getAttr<Attribute>();
  return attribute && !attribute->isImplicit();
}

Spaces spacesOf(const FunctionDecl &function) {
  return Spaces((isMarked<CUDAHostAttr>(function) ? Host : 0) |
                (isMarked<CUDADeviceAttr>(function) ? Device : 0));
}

void setSpaces(FunctionDecl &function, Spaces spaces) {
  if (spaces == spacesOf(function)) return;
  function.dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
  ASTContext &context = function.getASTContext();
  if (spaces & Host) function.addAttr(CUDAHostAttr::Create(context, function.getLocation()));
  if (spaces & Device) function.addAttr(CUDADeviceAttr::Create(context, function.getLocation()));
}

bool isExplicitSpecialization(const FunctionDecl &function) {
  const unsigned lists = function.getNumTemplateParameterLists();
  return lists > 0 && function.getTemplateParameterList(lists - 1)->empty();
}

/// The user's earlier functions of the same name and scope, kernels aside.
SmallVector<FunctionDecl *> namesakesOf(Sema &sema, const FunctionDecl &function) {
  SmallVector<FunctionDecl *> namesakes;
  const DeclContext *scope = function.getDeclContext()->getRedeclContext();
  if (!scope->isLookupContext()) return namesakes;
  for (NamedDecl *found : scope->lookup(function.getDeclName()))
    if (FunctionDecl *other = found->getAsFunction();
        other && other != &function && !other->hasAttr<CUDAGlobalAttr>() &&
        !sema.getSourceManager().isInSystemHeader(other->getLocation()))
      namesakes.push_back(other);
  return namesakes;
}

/// A specialisation that names no space has its template's.
void inheritFromTemplate(FunctionDecl &function, ArrayRef<FunctionDecl *> namesakes) {
  SmallVector<Spaces> candidates;
  for (const FunctionDecl *other : namesakes)
    if (other->getDescribedFunctionTemplate()) candidates.push_back(spacesOf(*other));
  if (!candidates.empty() && llvm::all_equal(candidates)) setSpaces(function, candidates.front());
}

/// To Clang, declarations that differ only in their spaces are overloads. To nvcc they are one
/// function, whose spaces add up.
void mergeWithEarlier(Sema &sema, FunctionDecl &function) {
  const Spaces own = spacesOf(function);
  const SmallVector<FunctionDecl *> namesakes = namesakesOf(sema, function);
  if (own == Unmarked && isExplicitSpecialization(function))
    inheritFromTemplate(function, namesakes);
  for (FunctionDecl *earlier : namesakes) {
    const Spaces before = spacesOf(*earlier);
    if (before == own || sema.IsOverload(&function, earlier, false, /*ConsiderCudaAttrs=*/false))
      continue;
    // A definition for each side is Clang's own idiom, which portable headers use when they see it.
    if (own != Both && before != Both &&
        (earlier->isDefined() || (own != Unmarked && !function.isOutOfLine())))
      continue;
    const auto merged = Spaces(before | own);
    setSpaces(function, merged);
    for (FunctionDecl *declaration : earlier->redecls()) setSpaces(*declaration, merged);
    return;
  }
}

/// A member of a local class that names no space runs where the enclosing function does.
void inheritFromEnclosing(FunctionDecl &function) {
  const auto *member = dyn_cast<CXXMethodDecl>(&function);
  const FunctionDecl *outer = member ? member->getParent()->isLocalClass() : nullptr;
  if (!outer || spacesOf(function) != Unmarked || member->getParent()->isLambda()) return;
  if (outer->hasAttr<CUDAGlobalAttr>() || outer->hasAttr<CUDADeviceAttr>())
    setSpaces(function, outer->hasAttr<CUDAHostAttr>() ? Both : Device);
}

/// The class that `type` names, or its template's if the arguments are not known yet.
const CXXRecordDecl *classOf(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (const auto *instance = type->getAs<TemplateSpecializationType>(); !record && instance)
    if (const auto *pattern = instance->getTemplateName().getAsTemplateDecl())
      record = dyn_cast_or_null<CXXRecordDecl>(pattern->getTemplatedDecl());
  return record ? record->getDefinition() : nullptr;
}

/// Whether `function` may be virtual. With other spaces than its base's it would override nothing.
bool mayBeVirtual(const FunctionDecl &function) {
  const auto *member = dyn_cast<CXXMethodDecl>(&function);
  if (!member || !member->getParent()->hasDefinition()) return false;
  llvm::SmallSetVector<const CXXRecordDecl *, 8> classes;
  classes.insert(member->getParent());
  for (size_t i = 0; i < classes.size(); ++i) {
    for (const CXXMethodDecl *other : classes[i]->methods())
      if (other->isVirtual() && (other->getDeclName() == member->getDeclName() ||
                                 (isa<CXXDestructorDecl>(other) && isa<CXXDestructorDecl>(member))))
        return true;
    for (const CXXBaseSpecifier &base : classes[i]->bases())
      if (const CXXRecordDecl *record = classOf(base.getType())) classes.insert(record);
  }
  return member->isVirtualAsWritten();
}

void adjustFunction(Sema &sema, FunctionDecl &function) {
  if (function.hasAttr<CUDAGlobalAttr>() || function.isInvalidDecl()) return;
  inheritFromEnclosing(function);
  mergeWithEarlier(sema, function);
  if (spacesOf(function) == Unmarked && sema.getPreprocessor().isMacroDefined(kAnywhere) &&
      !mayBeVirtual(function)) {
    function.addAttr(CUDAHostAttr::CreateImplicit(sema.Context));
    function.addAttr(CUDADeviceAttr::CreateImplicit(sema.Context));
  }
  // Clang checks an inline function's calls of host code only if a kernel reaches it, as nvcc does.
  const LangOptions &language = sema.getLangOpts();
  if (language.CUDAIsDevice && !language.GPURelocatableDeviceCode && spacesOf(function) == Both)
    function.setImplicitlyInline();
}

/// An attribute is the one hook that Clang calls between building a declaration and checking it.
struct Hook : ParsedAttrInfo {
  Hook() {
    static constexpr Spelling kSpelling[] = {{ParsedAttr::AS_GNU, "__cuport_as_nvcc"}};
    Spellings = kSpelling;
    IsSupportedByPragmaAttribute = true;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration,
                                   const ParsedAttr &) const override {
    if (auto *variable = dyn_cast<VarDecl>(declaration)) hideSharedConstruction(sema, *variable);
    // A deduction guide runs nowhere, but Clang takes it for a host function.
    if (auto *guide = dyn_cast<CXXDeductionGuideDecl>(declaration))
      setSpaces(*guide, Both);
    else if (auto *function = dyn_cast<FunctionDecl>(declaration);
             function && !sema.getSourceManager().isInSystemHeader(function->getLocation()))
      adjustFunction(sema, *function);
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<Hook> registration("cuport", "declarations as nvcc reads them");

} // namespace

void acceptNvccDeclarations(CompilerInstance &compiler, bool unmarkedRunAnywhere) {
  Preprocessor &preprocessor = compiler.getPreprocessor();
  if (unmarkedRunAnywhere)
    preprocessor.setPredefines("#define " + kAnywhere.str() + "\n" + preprocessor.getPredefines());
  preprocessor.setPredefines(
      "#pragma clang attribute __cuport.push(__attribute__((__cuport_as_nvcc)), "
      "apply_to = any(function, variable))\n" +
      preprocessor.getPredefines());
  for (const unsigned id :
       {diag::err_pragma_attribute_no_pop_eof, diag::warn_pragma_attribute_unused})
    compiler.getDiagnostics().setSeverity(id, diag::Severity::Ignored, {});
}

} // namespace cuport
