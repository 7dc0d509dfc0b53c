// The helpers, written in OpenCL C, that printed kernels call.
//
// In the `.cl` files of this folder a helper starts at a `///` line, which gives its reason and is
// printed with it, and runs to the next one. Its name is `cuport_NAME`. A helper that spells its
// types `floatN`, `intN`, `as_uintN`, ... has a vector form; ELEMENT (ELEMENTN) and SPACE stand for
// a type and an address space. Each use of a helper is printed under a name of its own.
// LANES is the lane count. A helper may be written twice, without and with N, for its scalar and
// vector forms, and may be only a macro, a typedef or a table. The helpers that it names get its
// own lanes, element and space, unless it writes `cuport_f<1>`, `cuport_f<int>` or
// `cuport_f<__local>`. Precision.h says how one text serves float and double.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cuport {

/// Fills in a helper's placeholders.
struct HelperUse {
  unsigned lanes = 1;
  std::string element; ///< `float`
  std::string space;   ///< `__global`
};

/// How to call one use of a helper.
struct HelperSignature {
  std::string name; ///< An OpenCL builtin's where that is all the helper is.
  std::string result;
  std::vector<std::string> parameters; ///< Types as OpenCL C spells them: `uint16`.
};

/// `name` lacks the `cuport_` prefix, here and below.
bool isHelper(std::string_view name);
bool hasVectorForm(std::string_view name);

/// The helpers that one OpenCL program needs.
class HelperSet {
public:
  /// Adds a helper, and those it calls.
  HelperSignature use(std::string_view name, const HelperUse &use = {});
  /// Their definitions, each after those it calls.
  const std::string &source() const { return text; }
  /// Whether one of them cannot be built without fp64.
  bool needsFp64() const { return usesFp64; }

private:
  std::map<std::string, HelperSignature> printed;
  std::string text;
  bool usesFp64 = false;
};

} // namespace cuport
