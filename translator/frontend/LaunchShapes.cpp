#include "translator/frontend/LaunchShapes.h"

#include "translator/frontend/UserFunctions.h"
#include "translator/support/SingleAxes.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace cuport {
namespace {

constexpr StringRef kAxes = "xyz";

const ValueDecl *variableOf(const Expr &expression) {
  const auto *use = dyn_cast<DeclRefExpr>(expression.IgnoreParenImpCasts());
  return use ? use->getDecl() : nullptr;
}

/// Finds the launches whose blocks are 1 along one axis.
class Launches {
public:
  Launches(const ASTContext &context, unsigned axis) : context(context), axis(axis) {}

  /// Notes by name whether all launches of a kernel are such.
  void collect(const Stmt *body, llvm::StringMap<bool> &kernels) {
    std::vector<const Stmt *> parts = partsOf(body);
    for (const Stmt *part : parts) noteAssignment(*part);
    for (const Stmt *part : parts) {
      const auto *launch = dyn_cast<CUDAKernelCallExpr>(part);
      if (!launch || !launch->getConfig() || launch->getConfig()->getNumArgs() < 2) continue;
      const auto note = [&](const std::string &name) {
        kernels.try_emplace(name, true).first->second &= isSingle(*launch->getConfig()->getArg(1));
      };
      const Expr &callee = *launch->getCallee()->IgnoreParenImpCasts();
      if (const auto *overloads = dyn_cast<OverloadExpr>(&callee))
        note(overloads->getName().getAsString());
      else if (const ValueDecl *kernel = variableOf(callee))
        note(kernel->getNameAsString());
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
        whole && whole->isAssignmentOp() && !isSingle(*whole->getArg(1)))
      reshaped.insert(variableOf(*whole->getArg(0)));
    const auto *assignment = dyn_cast<BinaryOperator>(&statement);
    const auto *field = assignment && assignment->isAssignmentOp()
                            ? dyn_cast<MemberExpr>(assignment->getLHS())
                            : nullptr;
    if (field && field->getMemberDecl()->getNameAsString() == kAxes.substr(axis, 1) &&
        !isOne(*assignment->getRHS()))
      reshaped.insert(variableOf(*field->getBase()));
  }

  /// The arguments of a dim3's constructor: sizes, or another dim3.
  bool areSingle(ArrayRef<const Expr *> sizes) {
    if (sizes.size() == 1) return isSingle(*sizes.front());
    return axis >= sizes.size() || isOne(*sizes[axis]);
  }

  bool isSingle(const Expr &written) {
    const Expr &block = *written.IgnoreImplicit()->IgnoreParenCasts();
    // In a template, what initialises a variable may have no type yet.
    if (const auto *list = dyn_cast<ParenListExpr>(&block))
      return areSingle(const_cast<ParenListExpr *>(list)->exprs());
    if (block.getType()->isArithmeticType()) return axis > 0 || isOne(block);
    if (const auto *made = dyn_cast<CXXConstructExpr>(&block))
      return areSingle({made->getArgs(), made->getNumArgs()});
    const auto *variable = dyn_cast_or_null<VarDecl>(variableOf(block));
    // An initialiser may name its own variable.
    if (!variable || isa<ParmVarDecl>(variable) || !variable->getInit() ||
        !reshaped.insert(variable).second)
      return false;
    return isSingle(*variable->getInit()) && reshaped.erase(variable);
  }

  const ASTContext &context;
  unsigned axis;
  llvm::DenseSet<const ValueDecl *> reshaped;
};

} // namespace

void recordLaunchShapes(const ASTContext &context, llvm::Module &device) {
  llvm::StringMap<std::string> singleAxes;
  const auto functions = userFunctionsOf(context);
  for (auto [axis, letter] : llvm::enumerate(kAxes)) {
    llvm::StringMap<bool> kernels;
    Launches launches(context, axis);
    for (const FunctionDecl *function : functions) launches.collect(function->getBody(), kernels);
    for (const auto &[name, isSingle] : kernels) singleAxes[name].append(isSingle ? 1 : 0, letter);
  }
  for (llvm::Function &function : device)
    if (const llvm::DISubprogram *source = function.getSubprogram())
      if (auto axes = singleAxes.find(source->getName().split('<').first); axes != singleAxes.end())
        function.addFnAttr(kSingleAxes, axes->second);
}

} // namespace cuport
