#include "translator/frontend/ConstantSpellings.h"

#include "translator/frontend/UserFunctions.h"
#include "translator/support/SpelledConstants.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

using namespace clang;

namespace cuport {
namespace {

/// Keeps chains of definitions and long expressions from taking quadratic time.
constexpr unsigned kMaxDepth = 12;

struct Number {
  bool isReal;
  int64_t bits;
  std::string type;

  bool isSameAs(const Number &converted) const {
    if (isReal == converted.isReal) return bits == converted.bits;
    return type == "int" && static_cast<double>(bits) == llvm::bit_cast<double>(converted.bits);
  }
};

/// Text that gives the same number in OpenCL C as its expression does in CUDA.
struct Spelling {
  std::string text;
  std::string type;
  std::string operation = {};
  bool saysMore = false; ///< Than the number in decimal would.
  std::vector<ConstantDefinition> definitions = {};

  void include(const Spelling &part) {
    saysMore |= part.saysMore;
    for (const ConstantDefinition &each : part.definitions)
      if (!llvm::is_contained(definitions, each)) definitions.push_back(each);
  }
  bool isPlainType() const { return type == "int" || type == "float" || type == "double"; }
  bool isProduct() const { return operation == "*" || operation == "/" || operation == "%"; }
  bool isSum() const { return operation == "+" || operation == "-"; }
  bool isTight() const { return operation.empty() || operation == "u"; }
  std::string bracketedUnless(bool isSafe) const { return isSafe ? text : "(" + text + ")"; }
};

class Speller {
public:
  explicit Speller(const ASTContext &context)
      : context(context), sources(context.getSourceManager()) {}

  std::optional<Number> valueOf(const Expr &expression) const {
    Expr::EvalResult known;
    if (expression.isInstantiationDependent() || !expression.getType()->isScalarType() ||
        expression.getType()->isBooleanType() || !expression.EvaluateAsRValue(known, context) ||
        known.HasSideEffects || context.getTypeSize(expression.getType()) > 64)
      return std::nullopt;
    bool isWide = context.getTypeSize(expression.getType()) == 64;
    if (known.Val.isFloat() && known.Val.getFloat().isFinite() &&
        context.getTypeSize(expression.getType()) >= 32)
      return {{true, llvm::bit_cast<int64_t>(known.Val.getFloat().convertToDouble()),
               isWide ? "double" : "float"}};
    if (!known.Val.isInt()) return std::nullopt;
    const llvm::APSInt &whole = known.Val.getInt();
    int64_t bits = whole.extOrTrunc(64).getSExtValue();
    bool isInt = llvm::isInt<32>(bits) && (whole.isSigned() || bits >= 0);
    return {{false, bits, isInt ? "int" : !isWide ? "uint" : whole.isSigned() ? "long" : "ulong"}};
  }

  /// Nothing if an implicit conversion changes the number, as its text would lack that. Macros are
  /// looked for only inside the expansion `within`, if that is valid.
  std::optional<Spelling> spell(const Expr &written, unsigned depth = 0, FileID within = {}) {
    std::optional<Spelling> spelling = spellUnconverted(*written.IgnoreImpCasts(), depth, within);
    if (!spelling) return std::nullopt;
    std::optional<Number> before = valueOf(*written.IgnoreImpCasts()), after = valueOf(written);
    return before && after && before->isSameAs(*after) ? spelling : std::nullopt;
  }

private:
  std::optional<Spelling> spellUnconverted(const Expr &expression, unsigned depth, FileID within) {
    if (depth > kMaxDepth || expression.isInstantiationDependent()) return std::nullopt;
    if (FileID macro = macroOf(expression, within); macro.isValid())
      if (std::optional<Number> value = valueOf(expression))
        return named(tokenAt(expansionOf(macro).getExpansionLocStart()), ConstantDefinition::Global,
                     *value, spell(expression, depth + 1, macro));
    if (const auto *brackets = dyn_cast<ParenExpr>(&expression))
      return spell(*brackets->getSubExpr(), depth + 1);
    std::optional<Spelling> spelling = spellParts(expression, depth + 1);
    std::optional<Number> value = spelling ? valueOf(expression) : std::nullopt;
    if (!value) return std::nullopt;
    spelling->type = value->type;
    return spelling->isPlainType() ||
                   (!spelling->definitions.empty() && spelling->operation.empty())
               ? spelling
               : std::nullopt;
  }

  const SrcMgr::ExpansionInfo &expansionOf(FileID entry) const {
    return sources.getSLocEntry(entry).getExpansion();
  }

  StringRef tokenAt(SourceLocation place) const {
    return Lexer::getSourceText(CharSourceRange::getTokenRange(sources.getSpellingLoc(place)),
                                sources, context.getLangOpts());
  }

  /// The expansions of macros that start, or end, with the token at `place`; the innermost first.
  SmallVector<FileID> expansionsAt(SourceLocation place, bool isEnd) const {
    SmallVector<FileID> found;
    while (place.isMacroID()) {
      if (sources.isMacroArgExpansion(place)) {
        place = sources.getImmediateSpellingLoc(place);
        continue;
      }
      auto [entry, offset] = sources.getDecomposedLoc(place);
      if (isEnd ? offset + tokenAt(place).size() < sources.getFileIDSize(entry) : offset != 0)
        break;
      found.push_back(entry);
      place = isEnd ? expansionOf(entry).getExpansionLocEnd()
                    : expansionOf(entry).getExpansionLocStart();
    }
    return found;
  }

  /// The outermost macro of the user's own, without parameters, that gives just `expression`.
  FileID macroOf(const Expr &expression, FileID within) const {
    SmallVector<FileID> ends = expansionsAt(expression.getEndLoc(), true);
    FileID macro;
    for (FileID each : expansionsAt(expression.getBeginLoc(), false)) {
      if (each == within) break;
      SourceLocation body = sources.getSpellingLoc(expansionOf(each).getSpellingLoc());
      bool isOwn = sources.isWrittenInCommandLineFile(body) ||
                   (!sources.isInSystemHeader(body) && !sources.isWrittenInBuiltinFile(body) &&
                    !sources.isWrittenInScratchSpace(body));
      if (isOwn && llvm::is_contained(ends, each) && !expansionOf(each).isFunctionMacroExpansion())
        macro = each;
    }
    return macro;
  }

  static std::optional<Spelling> named(StringRef name, ConstantDefinition::Kind kind,
                                       const Number &value, std::optional<Spelling> meaning) {
    if (!llvm::isASCII(name)) return std::nullopt;
    Spelling spelling{name.str(), value.type, "", true};
    ConstantDefinition definition{name.str(), kind, value.type, value.bits, ""};
    auto isLocal = [](const auto &each) { return each.kind == ConstantDefinition::Local; };
    if (meaning && meaning->type == value.type &&
        (isLocal(definition) || llvm::none_of(meaning->definitions, isLocal))) {
      definition.text = meaning->bracketedUnless(meaning->operation.empty() || isLocal(definition));
      spelling.include(*meaning);
    }
    spelling.definitions.push_back(definition);
    return spelling;
  }

  std::optional<Spelling> spellName(const DeclRefExpr &use, unsigned depth) {
    const auto *variable = dyn_cast<VarDecl>(use.getDecl());
    if (variable ? !variable->getType().isConstQualified() || isa<ParmVarDecl>(variable)
                 : !isa<EnumConstantDecl>(use.getDecl()))
      return std::nullopt;
    std::optional<Number> value = valueOf(use);
    if (!value || sources.isInSystemHeader(use.getDecl()->getLocation())) return std::nullopt;
    const Expr *start = variable ? variable->getAnyInitializer() : nullptr;
    return named(use.getDecl()->getName(),
                 !variable                    ? ConstantDefinition::Enumerator
                 : variable->isLocalVarDecl() ? ConstantDefinition::Local
                                              : ConstantDefinition::Global,
                 *value, start ? spell(*start, depth) : std::nullopt);
  }

  std::optional<Spelling> spellLiteral(const Expr &literal) const {
    static const llvm::Regex kWhole("^(0|[1-9][0-9]*|0[xX][0-9a-fA-F]+|'[^\\\\'\"]')$");
    static const llvm::Regex kReal("^[0-9.]+([eE][-+]?[0-9]+)?[fF]?$");
    StringRef token = tokenAt(literal.getBeginLoc());
    bool isReal = isa<FloatingLiteral>(literal);
    if (!isReal) token = token.rtrim("uUlL");
    if (!(isReal ? kReal : kWhole).match(token) || !llvm::isASCII(token)) return std::nullopt;
    return {{token.str(), "", "", !isReal && !llvm::all_of(token, llvm::isDigit)}};
  }

  std::optional<Spelling> spellOperation(const BinaryOperator &operation, unsigned depth) {
    if (!operation.isMultiplicativeOp() && !operation.isAdditiveOp() && !operation.isShiftOp() &&
        !operation.isBitwiseOp())
      return std::nullopt;
    std::optional<Spelling> right = spell(*operation.getRHS(), depth);
    std::optional<Spelling> left = right ? spell(*operation.getLHS(), depth) : std::nullopt;
    if (!left || !left->isPlainType() || !right->isPlainType()) return std::nullopt;
    // The source may shift a long.
    if (operation.isShiftOp() && !llvm::isUInt<5>(valueOf(*operation.getRHS())->bits))
      return std::nullopt;
    Spelling whole{"", "", operation.getOpcodeStr().str()};
    bool isLeftSafe = left->isTight() || (whole.isSum() && left->isSum()) ||
                      ((whole.isSum() || whole.isProduct()) && left->isProduct());
    whole.text = left->bracketedUnless(isLeftSafe) + " " + whole.operation + " " +
                 right->bracketedUnless(right->isTight() || (whole.isSum() && right->isProduct()));
    whole.include(*left);
    whole.include(*right);
    return whole;
  }

  std::optional<Spelling> spellParts(const Expr &expression, unsigned depth) {
    if (const auto *use = dyn_cast<DeclRefExpr>(&expression)) return spellName(*use, depth);
    if (const auto *argument = dyn_cast<SubstNonTypeTemplateParmExpr>(&expression)) {
      std::optional<Number> value = valueOf(*argument);
      if (!value || argument->getPackIndex()) return std::nullopt;
      return named(argument->getParameter()->getName(), ConstantDefinition::Local, *value, {});
    }
    if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral>(expression))
      return spellLiteral(expression);
    if (const auto *binary = dyn_cast<BinaryOperator>(&expression))
      return spellOperation(*binary, depth);
    const auto *unary = dyn_cast<UnaryOperator>(&expression);
    const auto *cast = dyn_cast<ExplicitCastExpr>(&expression);
    bool isNegation = unary && unary->getOpcode() == UO_Minus;
    if (!isNegation && !(cast && cast->getType()->isRealFloatingType())) return std::nullopt;
    std::optional<Spelling> inner =
        spell(*(cast ? cast->getSubExpr() : unary->getSubExpr()), depth);
    if (!inner || !inner->isPlainType()) return std::nullopt;
    if (cast &&
        context.hasSameUnqualifiedType(cast->getType(), cast->getSubExprAsWritten()->getType()))
      return inner;
    const char *prefix = !cast                                        ? "-"
                         : context.getTypeSize(cast->getType()) == 64 ? "(double)"
                                                                      : "(float)";
    inner->text = prefix + inner->bracketedUnless(inner->operation.empty());
    inner->operation = "u";
    return inner;
  }

  const ASTContext &context;
  const SourceManager &sources;
};

class Collector {
public:
  explicit Collector(const ASTContext &context)
      : sources(context.getSourceManager()), speller(context) {}

  void collect(const Stmt &body) {
    // Each with the position that Clang gives the instruction which uses it.
    SmallVector<std::pair<const Stmt *, SourceLocation>> pending{{&body, body.getBeginLoc()}};
    while (!pending.empty()) {
      auto [statement, user] = pending.pop_back_val();
      const auto *expression = dyn_cast_or_null<Expr>(statement);
      if (!statement || (expression && note(*expression, user))) continue;
      if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
        for (const Decl *each : declarations->decls())
          if (const auto *variable = dyn_cast<VarDecl>(each)) {
            noteExtents(*variable);
            pending.emplace_back(variable->getInit(), variable->getLocation());
          }
        continue;
      }
      if (!isa<ParenExpr, CastExpr, InitListExpr>(statement))
        user = expression ? expression->getExprLoc() : statement->getBeginLoc();
      if (const auto *choice = dyn_cast<SwitchStmt>(statement))
        for (const SwitchCase *arm = choice->getSwitchCaseList(); arm;
             arm = arm->getNextSwitchCase())
          if (isa<CaseStmt>(arm)) note(*cast<CaseStmt>(arm)->getLHS(), user);
      for (const Stmt *child : statement->children()) pending.emplace_back(child, user);
    }
  }

  /// Plain numbers matter only where they could be taken for a name on their line.
  void record(llvm::Module &device) const {
    for (const SpelledConstant &each : constants)
      if (namedValues.contains({each.line, each.bits})) recordConstant(device, each);
  }

private:
  bool note(const Expr &expression, SourceLocation user, const std::string &place = {}) {
    std::optional<Spelling> spelling = speller.spell(expression);
    std::optional<Number> value = spelling ? speller.valueOf(expression) : std::nullopt;
    PresumedLoc position = sources.getPresumedLoc(sources.getExpansionLoc(user));
    if (!value || position.isInvalid()) return false;
    constants.push_back({llvm::sys::path::filename(position.getFilename()).str(),
                         static_cast<int>(position.getLine()),
                         place.empty() ? std::to_string(position.getColumn()) : place,
                         value->isReal, value->bits, spelling->saysMore ? spelling->text : "",
                         spelling->operation, spelling->type, spelling->definitions});
    if (spelling->saysMore) namedValues.emplace(position.getLine(), value->bits);
    return true;
  }

  void noteExtents(const VarDecl &variable) {
    if (!variable.getTypeSourceInfo() || !llvm::isASCII(variable.getName())) return;
    unsigned dimension = 0;
    for (auto array = variable.getTypeSourceInfo()->getTypeLoc().getAsAdjusted<ArrayTypeLoc>();
         array && array.getSizeExpr(); array = array.getElementLoc().getAsAdjusted<ArrayTypeLoc>())
      note(*array.getSizeExpr(), variable.getLocation(),
           llvm::formatv("{0}[{1}]", variable.getName(), dimension++));
  }

  const SourceManager &sources;
  Speller speller;
  std::vector<SpelledConstant> constants;
  std::set<std::pair<int, int64_t>> namedValues;
};

} // namespace

void recordConstantSpellings(const ASTContext &context, llvm::Module &device) {
  Collector collector(context);
  for (const FunctionDecl *function : userFunctionsOf(context))
    if (function->getBody() &&
        (function->hasAttr<CUDAGlobalAttr>() || function->hasAttr<CUDADeviceAttr>()))
      collector.collect(*function->getBody());
  collector.record(device);
}

} // namespace cuport
