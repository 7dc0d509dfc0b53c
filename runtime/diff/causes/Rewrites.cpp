#include "runtime/diff/causes/Rewrites.h"

#include <algorithm>

namespace cuport::diff {
namespace {

constexpr std::string_view kUnary =
    " acos acosh asin asinh atan atanh cbrt cos cosh cospi erf erfc exp exp2 exp10 expm1 lgamma log"
    " log10 log1p log2 rsqrt sin sinh sinpi sqrt tan tanh tgamma ";
constexpr std::string_view kBinary = " atan2 hypot pow powr ";
/// Those that no OpenCL function of the same name and arguments can stand in for.
constexpr std::string_view kOthers =
    " cyl_bessel_i0 cyl_bessel_i1 divide erfcinv erfcx erfinv j0 j1 jn norm3d norm4d normcdf"
    " normcdfinv pown powi rcbrt recip rhypot rnorm3d rnorm4d rootn sincos y0 y1 yn ";

/// A little over half an ULP of any value is more than rounding can absorb, and never two ULP. For
/// an integer, the factor is zero.
constexpr std::string_view kNudge = R"(#define CUPORT_NUDGED(x) ({ __auto_type cuport_x = (x); \
  cuport_x + cuport_x * (__typeof__(cuport_x))(CUPORT_SIGN * \
      (sizeof(cuport_x) / vec_step(cuport_x) == 8 ? 0x1.001p-53f : 0x1.001p-24f)); })
)";

constexpr std::string_view kByReciprocal = R"(#define CUPORT_CALL(x, y) __builtin_choose_expr( \
  __builtin_types_compatible_p(__typeof__((x) / (y)), float), (x) * (1 / (float)(y)), (x) / (y))
)";

constexpr std::string_view kReversed = R"(
size_t cuport_reversed_group_id(uint axis) { return get_num_groups(axis) - 1 - get_group_id(axis); }
size_t cuport_reversed_local_id(uint axis) { return get_local_size(axis) - 1 - get_local_id(axis); }
size_t cuport_reversed_global_id(uint axis) { return get_global_size(axis) - 1 - get_global_id(axis); }
)";

bool lists(std::string_view list, const std::string &name) {
  return list.find(" " + name + " ") != std::string_view::npos;
}

bool removePrefix(std::string_view &text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string contraction(bool isOn) {
  return std::string("OPENCL FP_CONTRACT ") + (isOn ? "ON" : "OFF");
}

/// Puts `pragma` in charge of the whole source.
std::string underPragma(std::string source, const std::string &pragma) {
  for (size_t at = source.find("FP_CONTRACT"); at != std::string::npos;
       at = source.find("FP_CONTRACT", at + 1)) {
    const size_t start = source.rfind('\n', at) + 1;
    if (const size_t hash = source.find('#', start); hash < at) source.replace(hash, 2, "//");
  }
  return "#pragma " + pragma + "\n" + source;
}

template <typename Visit> void forEach(const Sites &sites, Visit visit) {
  for (const auto &[position, tokens] : sites) std::ranges::for_each(tokens, visit);
}

} // namespace

bool Operation::isDivisionOrRoot() const { return lists(" / divide recip rsqrt sqrt ", base); }

std::optional<Operation> operationNamed(std::string_view name) {
  Operation operation{std::string(name)};
  if (removePrefix(name, "cuport_")) {
    const size_t suffix = std::min(name.find("_f32"), name.find("_f64"));
    const std::string ending = name.find("_f32") == suffix ? "f" : "";
    if (suffix == std::string_view::npos) return std::nullopt;
    name = name.substr(0, suffix);
    if (removePrefix(name, "exact_")) return operationNamed(name == "divide" ? "/" : name);
    operation.isApproximate = removePrefix(name, "fast_");
    operation.name = (operation.isApproximate ? "__" : "") +
                     std::string(name == "divide" ? "fdivide" : name) + ending;
  } else {
    operation.isApproximate = removePrefix(name, "native_") || removePrefix(name, "half_");
  }
  operation.base = name;
  if (name == "/" || lists(kUnary, operation.base) || lists(kBinary, operation.base) ||
      lists(kOthers, operation.base))
    return operation;
  return std::nullopt;
}

Rewriter::Rewriter(const SourceText &text, std::vector<std::string> linePositions)
    : text(text), positions(std::move(linePositions)) {
  for (size_t i = 0; i < text.size(); ++i) {
    const SourceText::Token &token = text[i];
    const bool isCall = token.isName() && text[i + 1].text == "(";
    if (!isUsers(i) || (token.depth == 0 && !(token.isInMacro && isCall))) continue;
    if (isCall ? token.text == "fma" || token.text == "mad" : mixesProductAndSum(i)) note(sums, i);
    std::optional<Operation> operation = operationNamed(token.text);
    if (!operation || (!isCall && token.text != "/")) continue;
    auto known = std::ranges::find(found, operation->name, &Operation::name);
    if (known == found.end()) known = found.insert(known, std::move(*operation));
    note(known->sites, i);
  }
  // Both sides divide exactly unless told otherwise, so that is the last thing to suspect.
  std::ranges::sort(found, {}, [](const Operation &operation) {
    return std::tuple(!operation.isApproximate, operation.isDivisionOrRoot(), operation.name);
  });
}

bool Rewriter::isUsers(size_t token) const {
  return text[token].line < positions.size() && !positions[text[token].line].empty();
}

void Rewriter::note(Sites &sites, size_t token) const {
  sites[positions[text[token].line]].push_back(token);
}

bool Rewriter::mixesProductAndSum(size_t assignment) const {
  const std::string_view operation = text[assignment].text;
  bool hasSum = operation == "+=" || operation == "-=", hasProduct = false;
  if ((!hasSum && operation != "=" && operation != "return") || text[assignment + 1].text == "{")
    return false;
  for (size_t i = assignment + 1, end = text.expressionEnd(i); i <= end; ++i) {
    if (text[i].text == "[") i = std::max(i, text[i].partner);
    hasSum |= text[i - 1].endsOperand() && (text[i].text == "+" || text[i].text == "-");
    hasProduct |= text[i - 1].endsOperand() && text[i].text == "*" && text[i + 1].text != ")";
  }
  return hasSum && hasProduct;
}

bool Rewriter::usesAtomics() const { return text.mentions("atomic_") || text.mentions("atom_"); }

std::string Rewriter::withContraction(const Sites &sites, bool isOn) const {
  Edits edits(text);
  forEach(sites, [&](size_t i) {
    if (text[i].text == "fma" || text[i].text == "mad")
      return edits.replace(i, isOn ? "fma" : "CUPORT_UNFUSED");
    edits.wrap(text[i].text.size() == 2 ? text.termStart(i) : i + 1, text.expressionEnd(i + 1),
               "({ _Pragma(\"" + contraction(isOn) + "\") ", "; })");
  });
  return "#define CUPORT_UNFUSED(a, b, c) ({ __auto_type cuport_p = (a) * (b); cuport_p + (c); "
         "})\n" +
         edits.result();
}

std::string Rewriter::fused(const Sites *sites) const {
  return sites ? withContraction(*sites, true)
               : underPragma(text.source(), "clang fp contract(fast)");
}

std::string Rewriter::unfused(const Sites *sites) const {
  return sites ? withContraction(*sites, false)
               : underPragma(withContraction(sums, false), contraction(false));
}

std::string Rewriter::nudged(const Sites &sites, bool isAway) const {
  Edits edits(text);
  forEach(sites, [&](size_t i) {
    const bool isOperator = text[i].text == "/";
    edits.wrap(isOperator ? text.termStart(i) : i,
               isOperator ? text.operandEnd(i + 1) : text[i + 1].partner, "CUPORT_NUDGED(", ")");
  });
  return std::string("#define CUPORT_SIGN ") + (isAway ? "1\n" : "-1\n") + std::string(kNudge) +
         edits.result();
}

std::string Rewriter::renamed(const Sites &sites, const std::string &macro) const {
  Edits edits(text);
  forEach(sites, [&](size_t i) {
    if (text[i].text != "/") return edits.replace(i, "CUPORT_CALL");
    edits.wrap(text.termStart(i), text.operandEnd(i + 1), "CUPORT_CALL(", ")");
    edits.replace(i, ",");
  });
  return macro + "\n" + edits.result();
}

std::optional<std::string> Rewriter::swapped(const Operation &operation, const Sites &sites) const {
  const std::string &base = operation.base;
  const auto as = [&](const std::string &definition) {
    return renamed(sites, "#define CUPORT_CALL" + definition);
  };
  if (base == "/") return renamed(sites, std::string(kByReciprocal));
  if (base == "divide") return as("(x, y) ((x) / (y))");
  if (base == "recip") return as("(x) (1 / (x))");
  if (operation.isApproximate)
    return lists(kOthers, base) ? std::nullopt : std::optional(as(" " + base));
  // What NVIDIA's fast versions compute, but for the error of the hardware's own step.
  if (base == "exp") return as("(x) exp2((x) * M_LOG2E_F)");
  if (base == "log") return as("(x) (log2(x) * M_LN2_F)");
  if (base == "pow") return as("(x, y) exp2((y) * log2(x))");
  if (base == "sqrt")
    return as("(x) ({ __auto_type cuport_x = (x); cuport_x * rsqrt(cuport_x); })");
  return std::nullopt;
}

std::optional<std::string> Rewriter::correctlyRounded(const Operation &operation,
                                                      const Sites &sites) const {
  const bool isUnary = lists(kUnary, operation.base);
  if (!isUnary && !lists(kBinary, operation.base)) return std::nullopt;
  return renamed(sites, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#define CUPORT_CALL" +
                            std::string(isUnary ? "(x)" : "(x, y)") + " ((__typeof__((x) + 0.0f))" +
                            operation.base +
                            (isUnary ? "((double)(x)))" : "((double)(x), (double)(y)))"));
}

std::string Rewriter::withoutFlushing() const {
  Edits edits(text);
  for (size_t i = 0; i < text.size(); ++i)
    if (text[i].depth > 0 && text[i].text.starts_with(kFlushHelper)) edits.replace(i, "");
  return edits.result();
}

std::optional<std::string> Rewriter::reversed() const {
  // The block form has no thread indices, and code that counts on its lanes would go wrong.
  if (!text.mentions("get_local_id") && !text.mentions("get_global_id")) return std::nullopt;
  for (size_t i = 0; i < text.size(); ++i)
    if (isUsers(i) && (text[i].text.find("sub_group") != std::string_view::npos ||
                       text[i].text == "asm" || text[i].text.starts_with("__asm")))
      return std::nullopt;
  Edits edits(text);
  for (size_t i = 0; i < text.size(); ++i)
    if (std::string_view name = text[i].text;
        removePrefix(name, "get_") && lists(" group_id local_id global_id ", std::string(name)))
      edits.replace(i, "cuport_reversed_" + std::string(name));
  return std::string(kReversed) + edits.result();
}

} // namespace cuport::diff
