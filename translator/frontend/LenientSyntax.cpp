#include "translator/frontend/LenientSyntax.h"

#include "translator/frontend/DeviceLaunches.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Regex.h>

using namespace clang;

namespace cuport {
namespace {

/// Whether an instruction in `text` has one of PTX's types, which no host's assembly has.
bool isPtx(StringRef text) {
  static const llvm::Regex type(R"(\.(pred|[usbf](8|16|32|64))[^a-z0-9])");
  return type.match(text);
}

/// `text` with a second `%` before each register, as in `%laneid`.
std::string escapeRegisters(StringRef text) {
  std::string escaped;
  for (size_t at = 0; at < text.size(); ++at) {
    escaped += text[at];
    if (text[at] != '%' || at + 1 == text.size()) continue;
    const char next = text[at + 1];
    if (next == '%' || next == '_' || llvm::isAlpha(next)) escaped += '%';
    if (next == '%') ++at;
  }
  return escaped;
}

class TokenMender {
public:
  explicit TokenMender(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  void operator()(const Token &seen) {
    // The watcher is shown the very token that the parser is about to get.
    auto &token = const_cast<Token &>(seen);
    mendAlignment(token);
    mendAssembly(token);
  }

private:
  /// `__shared__ alignas(16) int x`: only C's keyword may stand among the specifiers.
  void mendAlignment(Token &token) {
    const bool isAmongSpecifiers = afterSpecifier;
    if (token.isNot(tok::r_paren))
      afterSpecifier = token.isOneOf(tok::kw_static, tok::kw_extern) ||
                       (token.is(tok::identifier) && isMemorySpace(*token.getIdentifierInfo()));
    if (!isAmongSpecifiers || token.isNot(tok::kw_alignas)) return;
    token.setKind(tok::kw__Alignas);
    token.setIdentifierInfo(preprocessor.getIdentifierInfo("_Alignas"));
  }

  static bool isMemorySpace(const IdentifierInfo &name) {
    return name.isStr("shared") || name.isStr("constant") || name.isStr("device");
  }

  /// In host code `%` and a letter is an operand with a modifier, and stays as it is.
  void mendAssembly(Token &token) {
    if (token.is(tok::kw_asm)) {
      inTemplate = true;
      inPtx = false;
    } else if (inTemplate && token.is(tok::string_literal)) {
      const std::string spelling = preprocessor.getSpelling(token);
      const std::string escaped = escapeRegisters(spelling);
      inPtx = inPtx || isPtx(spelling);
      if (inPtx && escaped != spelling)
        preprocessor.CreateString(escaped, token, token.getLocation(), token.getLocation());
    } else if (!token.isOneOf(tok::kw_volatile, tok::l_paren)) {
      inTemplate = false;
    }
  }

  Preprocessor &preprocessor;
  bool afterSpecifier = false;
  bool inTemplate = false;
  bool inPtx = false;
};

/// Clang leaves a sound syntax tree after each of these.
constexpr unsigned kOnlyWarnings[] = {diag::err_pragma_loop_precedes_nonloop,
                                      diag::err_switch_into_protected_scope};
constexpr unsigned kHarmless[] = {
    diag::err_pragma_loop_compatibility,
    diag::err_cuda_vla,                 // To nvcc, `const float`s give a constant bound.
    diag::err_cuda_nonstatic_constdev}; // `__device__ __shared__`

} // namespace

void acceptNvccSyntax(CompilerInstance &compiler) {
  compiler.getPreprocessor().setTokenWatcher(
      [mend = TokenMender(compiler.getPreprocessor()),
       watchLaunches = makeLaunchWatcher(compiler)](const Token &token) mutable {
        mend(token);
        watchLaunches(token);
      });
  DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
  for (const unsigned id : kOnlyWarnings) {
    // Clang will not go from an error to a warning in one step.
    diagnostics.setSeverity(id, diag::Severity::Ignored, {});
    diagnostics.setSeverity(id, diag::Severity::Warning, {});
  }
  for (const unsigned id : kHarmless) diagnostics.setSeverity(id, diag::Severity::Ignored, {});
}

} // namespace cuport
