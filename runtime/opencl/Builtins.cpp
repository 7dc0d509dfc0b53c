#include "runtime/opencl/Builtins.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <unordered_set>
#include <vector>

namespace cuport::runtime {
namespace {

using Text = std::string_view;

constexpr Text kReals = "float double";
constexpr Text kIntegers = "char uchar short ushort int uint long ulong";
constexpr Text kNumbers = "char uchar short ushort int uint long ulong float double";
constexpr Text kWidths = "1 2 3 4 8 16";

/// A form gives the result and the parameters, and `|` parts the forms. In a form, `T` is each of
/// `types` in each width, and `S` is its element. `U` is the unsigned integer of its size, `M` the
/// signed one, and `B` the result of a comparison. `N` is the width, and `P` each address space.
struct Family {
  Text names, types, forms;
  bool isConst = true;
  Text widths = kWidths;
};

constexpr Family kFamilies[] = {
    {"acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp "
     "exp10 exp2 expm1 fabs floor lgamma log log10 log1p log2 logb rint round rsqrt sign sin sinh "
     "sinpi sqrt tan tanh tanpi tgamma trunc",
     kReals, "T(T)"},
    {"native_cos native_exp native_exp10 native_exp2 native_log native_log10 native_log2 "
     "native_recip native_rsqrt native_sin native_sqrt native_tan",
     "float", "T(T)"},
    {"native_divide native_powr", "float", "T(T,T)"},
    {"atan2 copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder", kReals, "T(T,T)"},
    {"fmax fmin", kReals, "T(T,T)|T(T,S)"},
    {"fma mad", kReals, "T(T,T,T)"},
    {"ilogb", kReals, "intN(T)"},
    {"ldexp", kReals, "T(T,intN)|T(T,int)"},
    {"pown rootn", kReals, "T(T,intN)"},
    {"nan", kReals, "T(U)"},
    {"fract modf sincos", kReals, "T(T,P T*)", false},
    {"frexp lgamma_r", kReals, "T(T,P intN*)", false},
    {"remquo", kReals, "T(T,T,P intN*)", false},
    {"isfinite isinf isnan isnormal signbit", kReals, "B(T)"},
    {"islessgreater isordered isunordered", kReals, "B(T,T)"},
    {"abs", kIntegers, "U(T)"},
    {"abs_diff", kIntegers, "U(T,T)"},
    {"clz popcount", kIntegers, "T(T)"},
    {"add_sat hadd mul_hi rhadd rotate sub_sat", kIntegers, "T(T,T)"},
    {"mad_hi", kIntegers, "T(T,T,T)"},
    {"mul24", "int uint", "T(T,T)"},
    {"mad24", "int uint", "T(T,T,T)"},
    {"upsample", "int",
     "shortN(charN,ucharN)|ushortN(ucharN,ucharN)|T(shortN,ushortN)|U(ushortN,ushortN)|longN(T,U)|"
     "ulongN(U,U)"},
    {"all any", "char short int long", "int(T)"},
    {"max min", kNumbers, "T(T,T)|T(T,S)"},
    {"clamp", kNumbers, "T(T,T,T)|T(T,S,S)"},
    {"bitselect", kNumbers, "T(T,T,T)"},
    {"select", kNumbers, "T(T,T,M)|T(T,T,U)"},
    {"shuffle", kNumbers, "T(S2,U)|T(S4,U)|T(S8,U)|T(S16,U)", true, "2 4 8 16"},
    {"shuffle2", kNumbers, "T(S2,S2,U)|T(S4,S4,U)|T(S8,S8,U)|T(S16,S16,U)", true, "2 4 8 16"},
    {"prefetch", kNumbers, "void(const __global T*,size_t)", false},
    {"atomic_add atomic_and atomic_max atomic_min atomic_or atomic_sub atomic_xor", "int uint",
     "T(volatile __global T*,T)|T(volatile __local T*,T)", false, "1"},
    {"atomic_xchg", "int uint float", "T(volatile __global T*,T)|T(volatile __local T*,T)", false,
     "1"},
    {"atomic_dec atomic_inc", "int uint", "T(volatile __global T*)|T(volatile __local T*)", false,
     "1"},
    {"atomic_cmpxchg", "int uint", "T(volatile __global T*,T,T)|T(volatile __local T*,T,T)", false,
     "1"},
    {"atom_add atom_and atom_max atom_min atom_or atom_sub atom_xchg atom_xor",
     "int uint long ulong", "T(volatile __global T*,T)|T(volatile __local T*,T)", false, "1"},
    {"atom_cmpxchg", "int uint long ulong",
     "T(volatile __global T*,T,T)|T(volatile __local T*,T,T)", false, "1"},
    {"get_global_id get_global_size get_group_id get_local_id get_local_size get_num_groups",
     "uint", "size_t(T)", true, "1"},
    {"barrier mem_fence read_mem_fence write_mem_fence", "uint", "void(cl_mem_fence_flags)", false,
     "1"},
};

std::vector<Text> split(Text text, char separator = ' ') {
  std::vector<Text> parts;
  for (size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find(separator), text.size());
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::string spell(Text form, Text element, Text width, Text space) {
  const std::string lanes(width == "1" ? "" : width), scalar(element);
  const std::string signedType = element == "float"    ? "int"
                                 : element == "double" ? "long"
                                                       : scalar.substr(element.starts_with('u'));
  std::string text;
  for (const char letter : form) switch (letter) {
    case 'T': text += scalar + lanes; break;
    case 'S': text += scalar; break;
    case 'U': text += 'u'; [[fallthrough]];
    case 'M': text += signedType + lanes; break;
    case 'B': text += lanes.empty() ? "int" : signedType + lanes; break;
    case 'N': text += lanes; break;
    case 'P': text += space; break;
    default: text += letter;
    }
  return text;
}

void declare(Text name, const Family &family, std::string &line) {
  std::set<std::string> overloads;
  for (const Text form : split(family.forms, '|'))
    for (const Text space :
         split(form.find('P') == Text::npos ? "-" : "__global __local __private"))
      for (const Text element : split(family.types))
        for (const Text width : split(family.widths))
          overloads.insert(spell(form, element, width, space));
  for (std::string overload : overloads) {
    line +=
        family.isConst ? "__attribute__((overloadable,const))" : "__attribute__((overloadable))";
    line += overload.insert(overload.find('('), " " + std::string(name));
    line += ';';
  }
}

/// As `convert_uint16_sat_rtz`.
void declareConversion(Text name, std::string &line) {
  const std::vector<Text> words = split(name, '_');
  if (words.size() < 2) return;
  const Text element = words[1].substr(0, words[1].find_first_of("123468")),
             width = element == words[1] ? "1" : words[1].substr(element.size());
  if (std::ranges::count(split(kNumbers), element) && std::ranges::count(split(kWidths), width))
    declare(name, {name, kNumbers, std::string(words[1]) + "(T)", true, width}, line);
}

} // namespace

std::string declareBuiltinsOf(Text source) {
  std::string line;
  std::unordered_set<Text> words;
  for (size_t start = 0, end = 0; start < source.size(); start = ++end) {
    while (end < source.size() && (std::isalnum(source[end] & 0xFF) || source[end] == '_')) ++end;
    const Text word = source.substr(start, end - start);
    if (word.size() > 2 && words.insert(word).second && word.starts_with("convert_"))
      declareConversion(word, line);
  }
  for (const Family &family : kFamilies)
    for (const Text name : split(family.names))
      if (words.contains(name)) declare(name, family, line);
  return line + "\n";
}

} // namespace cuport::runtime
