#include "translator/frontend/SourceMends.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

using namespace clang;

namespace cuport {
namespace {

/// A piece of one file's text.
struct Span {
  FileID file;
  StringRef whole, text;

  StringRef before() const { return whole.take_front(text.begin() - whole.begin()); }
  StringRef after() const { return whole.drop_front(text.end() - whole.begin()); }
  Span with(StringRef other) const { return {file, whole, other}; }
  Span start() const { return with(text.take_front(0)); }
  Span end() const { return with(text.take_back(0)); }
};

class Mender {
public:
  Mender(const Diagnostic &error, const LangOptions &language, const FunctionDecl *function)
      : error(error), sources(error.getSourceManager()), language(language), function(function) {
    if (const std::optional<Span> token = spanOf(error.getLocation())) mend(*token);
  }

  std::vector<std::pair<Span, std::string>> replacements;

private:
  void mend(const Span &token) {
    switch (error.getID()) {
    case diag::err_bad_reinterpret_cast_small_int: return wrapOperands("::__cuport::asNumber(", 1);
    case diag::err_typecheck_ordered_comparison_of_pointer_and_zero:
      return wrapOperands("::__cuport::asNumber(");
    case diag::err_typecheck_pointer_arith_void_type: return wrapOperands("::__cuport::inBytes(");
    case diag::err_template_kw_missing: return markTemplate(token.start());
    case diag::err_ovl_unresolvable: return markOverloadedTemplate();
    case diag::err_variable_object_no_init: return clearAfterDeclaring(token);
    case diag::err_init_conversion_failed: return castToDeclared(token);
    case diag::err_missing_type_specifier:
      if (token.text == "main") replace(token.start(), "int ");
      return;
    case diag::err_cuda_extern_shared: return defineShared();
    case diag::err_expected_expression: return nameLaunchShape(token);
    case diag::err_explicit_instantiation_not_known: return instantiateOnDevice(token);
    case diag::err_expected_statement: return dropUnrolling(token.with(token.before().rtrim()));
    case diag::err_requires_positive_value: return dropUnrolling(token.with(token.before()));
    case diag::err_no_member:
    case diag::err_no_member_suggest: return dropGlobalUsing();
    case diag::err_ovl_ambiguous_call:
    case diag::err_ovl_ambiguous_oper_binary:
    case diag::err_ovl_ambiguous_oper_unary:
    case diag::err_ovl_no_viable_function_in_call:
    case diag::err_ovl_no_viable_member_function_in_call:
    case diag::err_ovl_no_viable_oper:
    case diag::err_typecheck_invalid_operands: return admitDeviceCalls();
    default: return;
    }
  }

  /// Text that a macro supplies is changed in the macro.
  std::optional<Span> spanOf(SourceRange range) const {
    const auto inFile = [&](SourceLocation first, SourceLocation last) {
      return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(first, last), sources,
                                      language);
    };
    const SourceLocation first = range.getBegin(), last = range.getEnd();
    CharSourceRange characters = inFile(first, last);
    if (characters.isInvalid() && sources.getFileID(first) == sources.getFileID(last))
      characters = inFile(sources.getSpellingLoc(first), sources.getSpellingLoc(last));
    if (characters.isInvalid()) return std::nullopt;
    const FileID file = sources.getFileID(characters.getBegin());
    return Span{file, sources.getBufferData(file),
                Lexer::getSourceText(characters, sources, language)};
  }

  std::optional<Span> operand(unsigned index) const {
    if (index >= error.getNumRanges() || error.getRange(index).isInvalid()) return std::nullopt;
    return spanOf(error.getRange(index).getAsRange());
  }

  void replace(const Span &span, std::string text) {
    replacements.emplace_back(span, std::move(text));
  }

  void wrapOperands(const std::string &opening, unsigned first = 0) {
    for (unsigned index = first; const std::optional<Span> each = operand(index); ++index) {
      replace(each->start(), opening);
      replace(each->end(), ")");
    }
  }

  /// `T::f<N>(x)`. The error points at the name, or at its qualifier.
  void markTemplate(const Span &from) {
    if (from.before().rtrim().ends_with("::")) return replace(from, "template ");
    static const llvm::Regex last(".*::[[:space:]]*([[:alnum:]_]+)[[:space:]]*<");
    if (SmallVector<StringRef> parts; last.match(from.after().split('(').first, &parts))
      replace(from.with(parts[1]).start(), "template ");
  }

  void markOverloadedTemplate() {
    const std::optional<Span> name = operand(0);
    if (!name || !name->after().ltrim().starts_with('<')) return;
    const StringRef last = name->text.rsplit("::").second;
    if (!last.empty()) replace(name->with(last).start(), "template ");
  }

  /// `int a[n] = {0}`. The error points at `n`.
  void clearAfterDeclaring(const Span &size) {
    static const llvm::Regex array(R"(([[:alnum:]_]+) *(\[[^][]*\] *)*\[[ (]*$)");
    static const llvm::Regex zero(
        R"(^[^=]*(= *\{[{ ]*(0\.?0*[fFuUlL]*|'\\0'|false|NULL)?[} ]*\}) *$)");
    SmallVector<StringRef> name, initializer;
    if (!array.match(size.before().rsplit('\n').second, &name) ||
        !zero.match(size.after().split(';').first, &initializer))
      return;
    replace(size.with(initializer[1]),
            llvm::formatv("; static_assert(__is_trivial(__typeof__({0}))); "
                          "__builtin_memset({0}, 0, sizeof {0})",
                          name[1]));
  }

  /// `float (*rows)[n] = (float (*)[n])data`. To Clang the two bounds make two types.
  void castToDeclared(const Span &name) {
    const std::optional<Span> value = operand(0);
    static const llvm::Regex cast(R"(^\([^()]*\( *\*[^()]*\) *\[)");
    if (!value || !cast.match(value->text)) return;
    const auto typeAt = [&](unsigned index) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how a diagnostic holds a type.
      return QualType::getFromOpaquePtr(reinterpret_cast<void *>(error.getRawArg(index)));
    };
    if (typeAt(1)->isVariablyModifiedType() && typeAt(1).getAsString() == typeAt(3).getAsString())
      replace(value->start(), llvm::formatv("(__typeof__({0}))", name.text));
  }

  /// To nvcc, `extern __shared__ int a[4]` defines an array of its own, with that size. A size of
  /// one is a placeholder: programs run on past it, into the dynamic shared memory that follows.
  void defineShared() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how a diagnostic holds a declaration.
    const auto *variable = reinterpret_cast<const NamedDecl *>(error.getRawArg(0));
    const std::optional<Span> name = spanOf(variable->getLocation());
    if (!name) return;
    static const llvm::Regex placeholder(R"(^ *\[ *([01]) *\])");
    if (SmallVector<StringRef> parts; placeholder.match(name->after().split('\n').first, &parts))
      return replace(name->with(parts[1]), "");
    if (language.GPURelocatableDeviceCode) return;
    static const llvm::Regex keyword("(^|.*[^[:alnum:]_])(extern)[^[:alnum:]_]");
    const StringRef statement = name->before().substr(name->before().find_last_of(";{}") + 1);
    if (SmallVector<StringRef> parts; keyword.match(statement, &parts))
      replace(name->with(parts[2]), "static");
  }

  /// `kernel<<<{2, 2}, {16, 16}>>>`
  void nameLaunchShape(const Span &brace) {
    const size_t launch = brace.before().rfind("<<<");
    if (brace.text != "{" || launch == StringRef::npos) return;
    const StringRef earlier = brace.before().substr(launch);
    if (earlier.contains(">>>") || earlier.contains(';')) return;
    replace(brace.start(), "dim3");
    // Clang reads no further in this launch.
    static const llvm::Regex block(R"(^[^{};]*\}[[:space:]]*,[[:space:]]*(\{))");
    if (SmallVector<StringRef> parts; block.match(brace.after().split(">>>").first, &parts))
      replace(brace.with(parts[1]).start(), "dim3");
  }

  /// `template int f<int>(int);`, where `f` is a device function.
  void instantiateOnDevice(const Span &name) {
    const size_t keyword = name.before().rfind("template");
    if (keyword == StringRef::npos) return;
    const StringRef specifiers = name.before().drop_front(keyword + strlen("template"));
    if (!specifiers.contains("__device__") && !specifiers.contains(';'))
      replace(name.with(specifiers).start(), " __device__ ");
  }

  /// `using ::arg;` under `__CUDA_ARCH__` in a template, which nvcc checks only in an instance.
  void dropGlobalUsing() {
    if (!language.CUDAIsDevice || !function || !function->isTemplated()) return;
    SourceLocation name = error.getLocation();
    if (sources.isMacroArgExpansion(name))
      name = sources.getImmediateExpansionRange(name).getBegin();
    const std::optional<Span> spelled = spanOf(sources.getSpellingLoc(name));
    if (!spelled) return;
    static const llvm::Regex declaration("(^|.*[^[:alnum:]_])(using *:: *[[:alnum:]_]+) *;");
    const StringRef line =
        spelled->whole.substr(spelled->before().rfind('\n') + 1).split('\n').first;
    SmallVector<StringRef> parts;
    if (!declaration.match(line, &parts)) return;
    // Other uses of a macro may name what exists.
    const std::optional<Span> whole = name.isMacroID()
                                          ? spanOf(sources.getExpansionRange(name).getAsRange())
                                          : spelled->with(parts[2]);
    if (whole && !whole->text.contains('\n') && !whole->text.contains(';')) replace(*whole, "");
  }

  /// Under `__CUDA_ARCH__` a library may offer only device functions. nvcc does not mind that host
  /// code calls those there, and the host half checks the real calls.
  void admitDeviceCalls() {
    if (!language.CUDAIsDevice || !function || function->isImplicit() ||
        function->hasAttr<CUDADeviceAttr>() || function->hasAttr<CUDAGlobalAttr>() ||
        isLambdaCallOperator(function))
      return;
    if (const std::optional<Span> start = spanOf(function->getInnerLocStart()))
      replace(start->start(), "__host__ __device__ ");
  }

  /// nvcc only warns of an `unroll` that it cannot follow. This one is on the last line of `span`.
  void dropUnrolling(const Span &span) {
    static const llvm::Regex pragma(R"(^[[:blank:]]*#[[:blank:]]*pragma[[:blank:]]+unroll)");
    const StringRef line = span.text.substr(span.text.rfind('\n') + 1);
    if (pragma.match(line)) replace(span.with(line).start(), "//");
  }

  const Diagnostic &error;
  const SourceManager &sources;
  const LangOptions &language;
  const FunctionDecl *function;
};

} // namespace

void SourceMends::consider(const Diagnostic &error, const LangOptions &language,
                           const FunctionDecl *function) {
  if (error.getLocation().isInvalid()) return;
  failsInUnusedDeviceCode |=
      !language.CUDAIsDevice && function && !function->hasAttr<CUDAHostAttr>() &&
      (function->hasAttr<CUDADeviceAttr>() || function->hasAttr<CUDAGlobalAttr>());
  for (const auto &[span, text] : Mender(error, language, function).replacements) {
    const OptionalFileEntryRef entry = error.getSourceManager().getFileEntryRefForID(span.file);
    if (!entry) continue;
    File &file = files[entry->getName().str()];
    if (file.edits.empty()) file.text = span.whole;
    file.edits.insert({unsigned(span.before().size()), unsigned(span.text.size()), text});
  }
}

bool SourceMends::applyTo(Mended &mended) const {
  for (const auto &[path, file] : files) {
    std::string text;
    size_t done = 0;
    for (const Edit &edit : file.edits) {
      if (edit.offset < done) continue;
      text.append(file.text, done, edit.offset - done).append(edit.inserted);
      done = edit.offset + edit.removedBytes;
    }
    mended.files[path] = text.append(file.text, done);
  }
  const bool widens = failsInUnusedDeviceCode && !mended.unmarkedRunAnywhere;
  mended.unmarkedRunAnywhere |= widens;
  return widens || !files.empty();
}

} // namespace cuport
