#include "translator/frontend/ArgumentOrder.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace cuport {
namespace {

/// Rewrites `f(a(), b())` as "evaluate b(), evaluate a(), call f with both".
class CallRewriter {
public:
  explicit CallRewriter(ASTContext &context) : context(context) {}

  void rewriteWithin(Stmt *parent) {
    // Templates share nodes with their instances, and must stay as Clang can instantiate them.
    if (!parent || isa<PseudoObjectExpr, ConstantExpr, UnaryExprOrTypeTraitExpr>(parent) ||
        isa<OMPExecutableDirective, CoroutineBodyStmt>(parent))
      return;
    if (const auto *lambda = dyn_cast<LambdaExpr>(parent); lambda && lambda->isGenericLambda())
      return;
    // These insist on the kind of their child.
    const bool keepsChildren = isa<CXXNewExpr, CXXThrowExpr>(parent);
    for (Stmt *&child : parent->children()) {
      rewriteWithin(child);
      if (child && !keepsChildren) child = rewritten(child);
    }
  }

private:
  Stmt *rewritten(Stmt *statement) {
    if (auto *construction = dyn_cast<CXXConstructExpr>(statement)) {
      const MutableArrayRef arguments(construction->getArgs(), construction->getNumArgs());
      if (!construction->isListInitialization() && dependsOnOrder(arguments))
        return reversed(construction, arguments, nullptr);
    }
    auto *call = dyn_cast<CallExpr>(statement);
    if (!call || !isPlainCall(*call)) return statement;
    const MutableArrayRef arguments(call->getArgs(), call->getNumArgs());
    if (!dependsOnOrder(arguments)) return statement;
    auto *member = dyn_cast<MemberExpr>(call->getCallee()->IgnoreParenImpCasts());
    if (member && !canBeBound(member->getBase())) return statement;
    return reversed(call, arguments, member);
  }

  /// The language fixes the order for operators, and builtins want their arguments as written.
  bool isPlainCall(const CallExpr &call) const {
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee || isa<CXXOperatorCallExpr, CUDAKernelCallExpr>(call)) return false;
    const unsigned builtin = callee->getBuiltinID();
    return !builtin || context.BuiltinInfo.isPredefinedLibFunction(builtin);
  }

  static bool canBeBound(const Expr *value) {
    return value->isOrdinaryOrBitFieldObject() && !value->refersToBitField() &&
           (value->isGLValue() || value->getType()->isScalarType());
  }

  bool dependsOnOrder(ArrayRef<Expr *> arguments) const {
    const auto hasEffects = [&](const Expr *argument) { return argument->HasSideEffects(context); };
    if (arguments.size() < 2 || llvm::none_of(arguments, hasEffects)) return false;
    return llvm::all_of(arguments,
                        [&](const Expr *one) { return canBeBound(one) || !hasEffects(one); });
  }

  /// The object of a member call comes before the arguments.
  Expr *reversed(Expr *call, MutableArrayRef<Expr *> arguments, MemberExpr *member) {
    SmallVector<Expr *> steps;
    const auto bind = [&](Expr *value) {
      return steps.emplace_back(new (context) OpaqueValueExpr(
          value->getExprLoc(), value->getType(), value->getValueKind(), OK_Ordinary, value));
    };
    if (member) member->setBase(bind(member->getBase()));
    for (Expr *&argument : llvm::reverse(arguments))
      if (canBeBound(argument) && !argument->isEvaluatable(context)) argument = bind(argument);
    steps.push_back(call);
    return PseudoObjectExpr::Create(context, call, steps, steps.size() - 1);
  }

  ASTContext &context;
};

class Reorderer : public ASTConsumer {
public:
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) visit(*declaration);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *function) override { visit(*function); }

  /// By now no template will be instantiated again, and no instance has been generated.
  void HandleTranslationUnit(ASTContext &) override {
    for (FunctionDecl *function : instances) rewrite(*function);
  }

private:
  void visit(Decl &declaration) {
    const ASTContext &context = declaration.getASTContext();
    if (context.getSourceManager().isInSystemHeader(declaration.getLocation()) ||
        declaration.isInvalidDecl() || declaration.isTemplated())
      return;
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
      for (Decl *inner : cast<DeclContext>(declaration).noload_decls()) visit(*inner);
    auto *function = dyn_cast<FunctionDecl>(&declaration);
    if (!function || !function->doesThisDeclarationHaveABody() || function->isConstexpr()) return;
    if (function->isTemplateInstantiation())
      instances.push_back(function);
    else
      rewrite(*function);
  }

  static void rewrite(FunctionDecl &function) {
    if (!function.getASTContext().getDiagnostics().hasErrorOccurred())
      CallRewriter(function.getASTContext()).rewriteWithin(function.getBody());
  }

  std::vector<FunctionDecl *> instances;
};

} // namespace

std::unique_ptr<ASTConsumer> makeArgumentReorderer() { return std::make_unique<Reorderer>(); }

} // namespace cuport
