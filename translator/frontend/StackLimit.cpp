#include "translator/frontend/StackLimit.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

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

uint64_t limitIn(const Stmt *body, const ASTContext &context) {
  uint64_t limit = 0;
  for (SmallVector<const Stmt *> pending{body}; !pending.empty();) {
    const Stmt *statement = pending.pop_back_val();
    if (!statement) continue;
    if (const auto *call = dyn_cast<CallExpr>(statement))
      limit = std::max(limit, limitSetBy(*call, context));
    llvm::append_range(pending, statement->children());
  }
  return limit;
}

uint64_t limitIn(const DeclContext &scope, const ASTContext &context) {
  uint64_t limit = 0;
  for (const Decl *declaration : scope.noload_decls()) {
    if (context.getSourceManager().isInSystemHeader(declaration->getLocation())) continue;
    if (const auto *pattern = dyn_cast<TemplateDecl>(declaration))
      declaration = pattern->getTemplatedDecl();
    if (isa_and_nonnull<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration))
      limit = std::max(limit, limitIn(*cast<DeclContext>(declaration), context));
    else if (isa_and_nonnull<FunctionDecl>(declaration))
      limit = std::max(limit, limitIn(declaration->getBody(), context));
  }
  return limit;
}

} // namespace

uint64_t findStackLimit(const ASTContext &context) {
  return limitIn(*context.getTranslationUnitDecl(), context);
}

} // namespace cuport
