#include "translator/frontend/StackLimit.h"

#include "translator/frontend/UserFunctions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace cuport {
namespace {

/// For a size that is known only at run time.
constexpr uint64_t kAssumedBytes = 32768;

uint64_t limitSetBy(const CallExpr &call, const ASTContext &context) {
  if (call.getNumArgs() != 2) return 0;
  const auto *which = dyn_cast<DeclRefExpr>(call.getArg(0)->IgnoreParenCasts());
  const IdentifierInfo *name = which ? which->getDecl()->getIdentifier() : nullptr;
  const Expr &bytes = *call.getArg(1);
  if (!name || !name->isStr("cudaLimitStackSize")) return 0;
  Expr::EvalResult known;
  if (bytes.isValueDependent() || !bytes.EvaluateAsInt(known, context)) return kAssumedBytes;
  return known.Val.getInt().getLimitedValue();
}

} // namespace

uint64_t findStackLimit(const ASTContext &context) {
  uint64_t limit = 0;
  for (const FunctionDecl *function : userFunctionsOf(context))
    for (const Stmt *part : partsOf(function->getBody()))
      if (const auto *call = dyn_cast<CallExpr>(part))
        limit = std::max(limit, limitSetBy(*call, context));
  return limit;
}

} // namespace cuport
