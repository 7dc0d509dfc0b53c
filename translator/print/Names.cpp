#include "translator/print/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace cuport::print {
namespace {

constexpr size_t kMaxNameLength = 96;

bool isReserved(StringRef name) {
  static const Regex kReserved(
      "^((u?(char|short|int|long)|bool|half|float|double|quad)[0-9]*(x[0-9]+)?|"
      "auto|break|case|const|continue|default|do|else|enum|extern|for|goto|if|inline|register|"
      "restrict|return|signed|sizeof|static|struct|switch|typedef|union|unsigned|void|volatile|"
      "while|asm|typeof|true|false|global|local|constant|private|generic|kernel|read_only|"
      "write_only|read_write|uniform|pipe|complex|imaginary|vec_step|addrspace_cast|linux|unix|"
      "main|kernel_exec|memory_order.*|memory_scope.*|atomic_(u?int|u?long|float|double|flag)|"
      "(size|ptrdiff|u?intptr|event|sampler|queue|ndrange|clk_event|reserve_id|image[123]d.*)_t|"
      // clang-format takes these for C++'s operators.
      "and|or|xor|not|NAN|INFINITY|MAXFLOAT|NULL|INTTYPE)$");
  // Matching took a fifth of the translator's time, on a few names over and over.
  static thread_local StringMap<bool> answers;
  const auto [answer, isNew] = answers.try_emplace(name);
  if (isNew) answer->second = kReserved.match(name);
  return answer->second;
}

bool isWordLetter(char letter) { return isAlnum(letter) || letter == '_'; }

/// Drivers define many macros in capitals.
bool mayBeMacro(StringRef name) {
  return isUpper(name.front()) && name.contains('_') && !name.ends_with("_") &&
         none_of(name, isLower);
}

bool isPredefined(StringRef macro) {
  static const Regex kPredefined("^(CLK?|FLT|DBL|HALF|HUGE|M|FP|[SU]?CHAR|U?(SHRT|INT|LONG)|ATOMIC|"
                                 "POCL|LLVM|CLANG|IMG|CUPORT|SPIR|MAX_WORK)_");
  return kPredefined.match(macro);
}

/// `f<lambda>` for `f<(lambda at a.cu:1:2)>` and for `f<host(int)::'lambda'(float)>`.
std::string withPlainLambdas(StringRef name) {
  static const Regex kLambda("\\(lambda at .*:[0-9]+:[0-9]+\\)|"
                             "[^<,]*::('lambda[0-9]*'\\([^()]*\\)|\\$_[0-9]+)");
  return kLambda.sub("lambda", name);
}

bool isBuiltin(StringRef name) {
  static const Regex kBuiltin(
      "^((a?(cos|sin|tan)(h|pi)?)|atan2(pi)?|cbrt|ceil|copysign|erfc?|exp(2|10|m1)?|fabs|fdim|"
      "floor|fma|fmax|fmin|fmod|fract|frexp|hypot|ilogb|ldexp|lgamma(_r)?|log(2|10|1p|b)?|mad|"
      "maxmag|minmag|modf|nan|nextafter|pow[nr]?|remainder|remquo|rint|rootn|round|r?sqrt|sincos|"
      "tgamma|trunc|abs(_diff)?|(add|sub|mad)_sat|r?hadd|clamp|clz|ctz|(mad|mul)(_hi|24)|max|min|"
      "rotate|upsample|popcount|degrees|mix|radians|(smooth)?step|sign|cross|dot(_acc_sat)?|"
      "(fast_)?(distance|length|normalize)|is(equal|notequal|greater.*|less.*|finite|inf|nan|"
      "normal|ordered|unordered)|signbit|any|all|(bit)?select|shuffle2?|printf|prefetch|barrier|"
      "(read_|write_)?mem_fence|wait_group_events|mem(cpy|set|move)|bit_reverse|"
      "(get_(global|local|group|num|work|image|sub|max|enq|fence|default|kernel|pipe)|as_|convert_|"
      "vload|vstore|atomic_|atom_|native_|half_|async_|(read|write)_image|sub_group_|work_group_|"
      "bitfield_|intel_|amd_|arm_).*[^_]|"
      // Compilers know the C library's functions by name, and drivers link some of them.
      "(a?(cos|sin|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|sqrt|cbrt|fabs|fm(a|ax|in|od)|"
      "floor|"
      "ceil|trunc|l*r(int|ound)|nearbyint|ldexp|frexp|copysign|hypot|erfc?|[lt]gamma)[fl]|l?labs|"
      "ffs|"
      "str(len|n?c(mp|py|at)|r?chr|str)|mem(cmp|chr)|bcmp|(m|c|re)alloc|free|abort|exit|s?rand|"
      "puts)$");
  return kBuiltin.match(name);
}

} // namespace

std::string legalName(StringRef wanted) {
  std::string name;
  for (char letter : wanted.take_front(kMaxNameLength)) {
    if (isAlnum(letter))
      name += letter;
    else if (!name.empty() && (letter == '_' || name.back() != '_'))
      name += '_';
  }
  if (!wanted.ends_with("_")) name = StringRef(name).rtrim('_').str();
  auto starts = [&](StringRef prefix) { return StringRef(name).starts_with_insensitive(prefix); };
  if (name.empty() || isDigit(name.front()) || starts("cl_") || starts("cuport_") ||
      starts("any_") || starts("unaligned_"))
    name.insert(0, "v");
  return isReserved(name) || mayBeMacro(name) ? name + "_" : name;
}

std::string legalGlobalName(StringRef wanted) {
  if (!wanted.empty() && mayBeMacro(wanted) && all_of(wanted, isWordLetter) &&
      !isPredefined(wanted))
    return wanted.str();
  std::string name = legalName(wanted);
  // Intel's runtime takes an argument for one of these if its type's name only starts so.
  static const Regex kLikeHandle("^(sampler|queue|image[123]d[a-z_]*)_t");
  if (kLikeHandle.match(name)) return "own_" + name;
  return isBuiltin(name) ? name + "_" : name;
}

size_t literalLength(StringRef code) {
  if (!code.starts_with("\"") && !code.starts_with("'")) return 0;
  size_t end = 1;
  while (end < code.size() && code[end] != code.front()) end += code[end] == '\\' ? 2 : 1;
  return std::min(end + 1, code.size());
}

void addWords(StringRef code, std::set<std::string> &words) {
  for (size_t at = 0; at < code.size();) {
    StringRef before = code.take_front(at), word = code.drop_front(at).take_while(isWordLetter);
    if (!word.empty() && !isDigit(word.front()) && !before.ends_with(".") &&
        !before.ends_with("->"))
      words.insert(word.str());
    if (code.drop_front(at).starts_with("//"))
      at = code.find('\n', at);
    else
      at += std::max({word.size(), literalLength(code.drop_front(at)), size_t{1}});
  }
}

std::string readableFunctionName(StringRef demangled) {
  const std::string plain = withPlainLambdas(demangled);
  demangled = plain;
  // Longer spellings come first.
  static constexpr std::pair<StringRef, StringRef> kWords[] = {{"(anonymous namespace)::", ""},
                                                               {"operator()", "call"},
                                                               {"operator[]", "at"},
                                                               {"operator<<=", "shift_left_by"},
                                                               {"operator>>=", "shift_right_by"},
                                                               {"operator<<", "shift_left"},
                                                               {"operator>>", "shift_right"},
                                                               {"operator<=", "at_most"},
                                                               {"operator>=", "at_least"},
                                                               {"operator==", "equals"},
                                                               {"operator!=", "differs"},
                                                               {"operator++", "increment"},
                                                               {"operator--", "decrement"},
                                                               {"operator+=", "add_to"},
                                                               {"operator-=", "subtract_from"},
                                                               {"operator*=", "multiply_by"},
                                                               {"operator/=", "divide_by"},
                                                               {"operator%=", "reduce_modulo"},
                                                               {"operator&=", "and_with"},
                                                               {"operator|=", "or_with"},
                                                               {"operator^=", "xor_with"},
                                                               {"operator&&", "both"},
                                                               {"operator||", "either"},
                                                               {"operator&", "bit_and"},
                                                               {"operator|", "bit_or"},
                                                               {"operator^", "bit_xor"},
                                                               {"operator~", "complement"},
                                                               {"operator!", "is_false"},
                                                               {"operator ", "to_"},
                                                               {"__half", "half"},
                                                               {"__nv_bfloat", "bfloat"},
                                                               {"operator+", "plus"},
                                                               {"operator-", "minus"},
                                                               {"operator*", "times"},
                                                               {"operator/", "divide"},
                                                               {"operator%", "modulo"},
                                                               {"operator<", "less"},
                                                               {"operator>", "greater"},
                                                               {"operator=", "assign"},
                                                               {"unsigned int", "uint"},
                                                               {"unsigned char", "uchar"},
                                                               {"unsigned short", "ushort"},
                                                               {"unsigned long long", "ulong"},
                                                               {"unsigned long", "ulong"},
                                                               {"long long", "long"},
                                                               {"*", "_ptr"},
                                                               {"-", "minus"},
                                                               {">_", "_"}};
  std::string name;
  while (!demangled.empty()) {
    const auto *word =
        find_if(kWords, [&](auto &each) { return demangled.starts_with(each.first); });
    bool isWord = word != std::end(kWords);
    name += isWord ? word->second : demangled.take_front();
    demangled = demangled.drop_front(isWord ? word->first.size() : 1);
  }
  return name;
}

std::string withoutScopes(StringRef name) {
  std::string result;
  SmallVector<size_t> starts{0}; // Of the current name at each depth of angle brackets.
  for (; !name.empty(); name = name.drop_front()) {
    if (name.starts_with("::")) {
      result.resize(starts.back());
      name = name.drop_front();
      continue;
    }
    result += name.front();
    if (name.front() == '<') starts.push_back(result.size());
    if (name.front() == ',') starts.back() = result.size();
    if (name.front() == '>' && starts.size() > 1) starts.pop_back();
  }
  return result;
}

std::string claimName(const std::string &name, std::set<std::string> &taken) {
  if (taken.insert(name).second) return name;
  auto numbered = [&](size_t number) { return name + "_" + std::to_string(number); };
  // Doubling and halving keeps thousands of values with one name from taking quadratic time.
  size_t used = 1, free = 2;
  for (; taken.contains(numbered(free)); free *= 2) used = free;
  while (free - used > 1) {
    size_t middle = (used + free) / 2;
    (taken.contains(numbered(middle)) ? used : free) = middle;
  }
  return *taken.insert(numbered(free)).first;
}

} // namespace cuport::print
