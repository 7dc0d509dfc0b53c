#include "translator/frontend/LaunchShapes.h"

#include "translator/frontend/UserFunctions.h"
#include "translator/support/SeveralRows.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace cuport {
namespace {

const ValueDecl *variableOf(const Expr &expression) {
  const auto *use = dyn_cast<DeclRefExpr>(expression.IgnoreParenImpCasts());
  return use ? use->getDecl() : nullptr;
}

class Launches {
public:
  explicit Launches(const ASTContext &context) : context(context) {}

  void collect(const Stmt *body, llvm::StringSet<> &kernels) {
    std::vector<const Stmt *> parts = partsOf(body);
    for (const Stmt *part : parts) noteAssignment(*part);
    for (const Stmt *part : parts) {
      const auto *launch = dyn_cast<CUDAKernelCallExpr>(part);
      if (!launch || !launch->getConfig() || launch->getConfig()->getNumArgs() < 2 ||
          isOneRow(*launch->getConfig()->getArg(1)))
        continue;
      const Expr &callee = *launch->getCallee()->IgnoreParenImpCasts();
      if (const auto *overloads = dyn_cast<OverloadExpr>(&callee))
        kernels.insert(overloads->getName().getAsString());
      else if (const ValueDecl *kernel = variableOf(callee))
        kernels.insert(kernel->getNameAsString());
    }
  }

private:
  bool isOne(const Expr &size) const {
    Expr::EvalResult known;
    return !size.isValueDependent() && size.EvaluateAsInt(known, context) &&
           known.Val.getInt() == 1;
  }

  void noteAssignment(const Stmt &statement) {
    if (const auto *whole = dyn_cast<CXXOperatorCallExpr>(&statement);
        whole && whole->isAssignmentOp() && !isOneRow(*whole->getArg(1)))
      reshaped.insert(variableOf(*whole->getArg(0)));
    const auto *assignment = dyn_cast<BinaryOperator>(&statement);
    const auto *field = assignment && assignment->isAssignmentOp()
                            ? dyn_cast<MemberExpr>(assignment->getLHS())
                            : nullptr;
    if (field && field->getMemberDecl()->getNameAsString() != "x" && !isOne(*assignment->getRHS()))
      reshaped.insert(variableOf(*field->getBase()));
  }

  bool areOneRow(ArrayRef<const Expr *> sizes) {
    return sizes.empty() ||
           (isOneRow(*sizes.front()) &&
            llvm::all_of(sizes.drop_front(), [&](const Expr *size) { return isOne(*size); }));
  }

  bool isOneRow(const Expr &written) {
    const Expr &block = *written.IgnoreImplicit()->IgnoreParenCasts();
    // In a template, what initialises a variable may have no type yet.
    if (const auto *list = dyn_cast<ParenListExpr>(&block))
      return areOneRow(const_cast<ParenListExpr *>(list)->exprs());
    if (block.getType()->isArithmeticType()) return true;
    if (const auto *made = dyn_cast<CXXConstructExpr>(&block))
      return areOneRow({made->getArgs(), made->getNumArgs()});
    const auto *variable = dyn_cast_or_null<VarDecl>(variableOf(block));
    // An initialiser may name its own variable.
    if (!variable || isa<ParmVarDecl>(variable) || !variable->getInit() ||
        !reshaped.insert(variable).second)
      return false;
    return isOneRow(*variable->getInit()) && reshaped.erase(variable);
  }

  const ASTContext &context;
  llvm::DenseSet<const ValueDecl *> reshaped;
};

} // namespace

void recordLaunchShapes(const ASTContext &context, llvm::Module &device) {
  llvm::StringSet<> kernels;
  Launches launches(context);
  for (const FunctionDecl *function : userFunctionsOf(context))
    launches.collect(function->getBody(), kernels);
  for (llvm::Function &function : device)
    if (const llvm::DISubprogram *source = function.getSubprogram();
        source && kernels.contains(source->getName().split('<').first))
      function.addFnAttr(kSeveralRows);
}

} // namespace cuport
