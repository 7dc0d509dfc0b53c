#include "translator/emit/Layout.h"

#include <clang/Format/Format.h>

using namespace clang;

namespace cuport {

std::string layOut(const std::string &source) {
  format::FormatStyle style = format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.PenaltyReturnTypeOnItsOwnLine = 1000;
  style.BreakStringLiterals = false;
  // The user's comments keep their lines.
  style.ReflowComments = false;
  style.AllowShortFunctionsOnASingleLine = format::FormatStyle::SFS_Inline;
  style.AllowShortIfStatementsOnASingleLine = format::FormatStyle::SIS_WithoutElse;
  const tooling::Range whole(0, source.size());
  return llvm::cantFail(tooling::applyAllReplacements(source, reformat(style, source, whole)));
}

} // namespace cuport
